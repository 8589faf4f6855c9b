/* The released layout, on 64-bit systems. A change here breaks every plugin that exists, so
 * assertions are only ever added. Compiling this file is the test. */
#include <odh/approval.h>
#include <odh/json.h>
#include <odh/runtime.h>
#include <odh/sandbox.h>
#include <odh/services.h>

#define AT(type, member, offset, member_type)                                  \
  _Static_assert(offsetof(type, member) == (offset) &&                         \
                     _Generic(((type*)0)->member, member_type: 1, default: 0), \
                 #type "." #member)
#define SIZE(type, comparison) _Static_assert(sizeof(type) comparison, #type)

typedef const odh_sink* sink;

AT(odh_str, data, 0, const char*);
AT(odh_str, size, 8, uint64_t);
SIZE(odh_str, == 16);
AT(odh_str_list, items, 0, const odh_str*);
AT(odh_str_list, count, 8, uint64_t);
SIZE(odh_str_list, == 16);
AT(odh_sink, context, 0, void*);
AT(odh_sink, write, 8, void (*)(void*, odh_str));
SIZE(odh_sink, == 16);

/* A struct that may grow starts with its size and has no tail padding to grow into. */
#define GROWS(type, last)             \
  AT(type, struct_size, 0, uint32_t); \
  SIZE(type, == offsetof(type, last) + sizeof(((type*)0)->last))

GROWS(odh_host, query);
AT(odh_host, abi_minor, 4, uint32_t);
AT(odh_host, context, 8, void*);
AT(odh_host, query, 16, const void* (*)(const odh_host*, odh_str));

GROWS(odh_plugin, query);
AT(odh_plugin, abi_major, 4, uint32_t);
AT(odh_plugin, abi_minor, 8, uint32_t);
AT(odh_plugin, name, 16, odh_str);
AT(odh_plugin, version, 32, odh_str);
AT(odh_plugin, description, 48, odh_str);
AT(odh_plugin, create, 64, int32_t (*)(const odh_host*, odh_str, odh_instance**, sink));
AT(odh_plugin, destroy, 72, void (*)(odh_instance*));
AT(odh_plugin, query, 80, const void* (*)(odh_str));

GROWS(odh_spawn_request, files);
AT(odh_spawn_request, timeout_ms, 4, uint32_t);
AT(odh_spawn_request, argv, 8, odh_str_list);
AT(odh_spawn_request, env, 24, odh_str_list);
AT(odh_spawn_request, files, 40, odh_str_list);

GROWS(odh_spawn_result, err);
AT(odh_spawn_result, exit_status, 4, int32_t);
AT(odh_spawn_result, timed_out, 8, uint32_t);
AT(odh_spawn_result, out, 16, sink);
AT(odh_spawn_result, err, 24, sink);

GROWS(odh_spawn, run);
AT(odh_spawn, run, 8,
   int32_t (*)(const odh_host*, const odh_spawn_request*, odh_spawn_result*, sink));

GROWS(odh_locations, find_program);
AT(odh_locations, libexec_dir, 8, odh_str);
AT(odh_locations, share_dir, 24, odh_str);
AT(odh_locations, find_program, 40, int32_t (*)(const odh_host*, odh_str, sink, sink));

GROWS(odh_path_rule, source);
AT(odh_path_rule, access, 4, uint32_t);
AT(odh_path_rule, kind, 8, uint32_t);
AT(odh_path_rule, path, 16, odh_str);
AT(odh_path_rule, source, 32, odh_str);

GROWS(odh_sandbox_request, caller_pid);
AT(odh_sandbox_request, uid, 4, uint32_t);
AT(odh_sandbox_request, gid, 8, uint32_t);
AT(odh_sandbox_request, network_ready, 12, uint32_t);
AT(odh_sandbox_request, paths, 16, const odh_path_rule* const*);
AT(odh_sandbox_request, path_count, 24, uint64_t);
AT(odh_sandbox_request, argv, 32, odh_str_list);
AT(odh_sandbox_request, terminal, 48, odh_str);
AT(odh_sandbox_request, workspace, 64, odh_str);
AT(odh_sandbox_request, private_folder, 80, odh_str);
AT(odh_sandbox_request, shell, 96, odh_str);
AT(odh_sandbox_request, command, 112, odh_str);
AT(odh_sandbox_request, env, 128, odh_str_list);
AT(odh_sandbox_request, domains, 144, odh_str_list);
AT(odh_sandbox_request, denied_domains, 160, odh_str_list);
AT(odh_sandbox_request, proxy_port, 176, uint32_t);
AT(odh_sandbox_request, caller_pid, 180, uint32_t);

GROWS(odh_launch_plan, teardown);
AT(odh_launch_plan, argv, 8, sink);
AT(odh_launch_plan, env, 16, sink);
AT(odh_launch_plan, files, 24, sink);
AT(odh_launch_plan, private_files, 32, sink);
AT(odh_launch_plan, inner_proxy_port, 40, sink);
AT(odh_launch_plan, kept_variables, 48, sink);
AT(odh_launch_plan, proxy_ports, 56, sink);
AT(odh_launch_plan, setup, 64, sink);
AT(odh_launch_plan, setup_input, 72, sink);
AT(odh_launch_plan, teardown, 80, sink);

GROWS(odh_probe_result, enforces);
AT(odh_probe_result, works, 4, uint32_t);
AT(odh_probe_result, detail, 8, sink);
AT(odh_probe_result, fix, 16, sink);
AT(odh_probe_result, enforces, 24, sink);

GROWS(odh_sandbox, plan);
AT(odh_sandbox, priority, 4, int32_t);
AT(odh_sandbox, probe, 8, int32_t (*)(odh_instance*, odh_probe_result*, sink));
AT(odh_sandbox, plan, 16,
   int32_t (*)(odh_instance*, const odh_sandbox_request*, const odh_launch_plan*, sink));

GROWS(odh_change, value);
AT(odh_change, key, 8, odh_str);
AT(odh_change, value, 24, odh_str);

GROWS(odh_approval_request, is_cancelled);
AT(odh_approval_request, timeout_ms, 4, uint32_t);
AT(odh_approval_request, kind, 8, odh_str);
AT(odh_approval_request, project, 24, odh_str);
AT(odh_approval_request, fingerprint, 40, odh_str);
AT(odh_approval_request, changes, 56, const odh_change* const*);
AT(odh_approval_request, change_count, 64, uint64_t);
AT(odh_approval_request, cancel_context, 72, void*);
AT(odh_approval_request, is_cancelled, 80, uint32_t (*)(void*));

GROWS(odh_approval_result, reason);
AT(odh_approval_result, verdict, 4, uint32_t);
AT(odh_approval_result, wait_ms, 8, uint32_t);
AT(odh_approval_result, reason, 16, sink);

GROWS(odh_approval, decide);
AT(odh_approval, decide, 8,
   int32_t (*)(odh_instance*, const odh_approval_request*, odh_approval_result*, sink));

GROWS(odh_cancel, is_cancelled);
AT(odh_cancel, fd, 4, int32_t);
AT(odh_cancel, context, 8, void*);
AT(odh_cancel, is_cancelled, 16, uint32_t (*)(void*));

GROWS(odh_process_request, cancel);
AT(odh_process_request, detach, 4, uint32_t);
AT(odh_process_request, argv, 8, odh_str_list);
AT(odh_process_request, env, 24, odh_str_list);
AT(odh_process_request, folder, 40, odh_str);
AT(odh_process_request, input, 56, odh_str);
AT(odh_process_request, files, 72, odh_str_list);
AT(odh_process_request, in, 88, int32_t);
AT(odh_process_request, out, 92, int32_t);
AT(odh_process_request, err, 96, int32_t);
AT(odh_process_request, out_sink, 104, sink);
AT(odh_process_request, err_sink, 112, sink);
AT(odh_process_request, cancel, 120, const odh_cancel*);

GROWS(odh_process, run);
AT(odh_process, run, 8, int32_t (*)(const odh_process_request*, int32_t*, sink));

GROWS(odh_json, read);
AT(odh_json, read, 8, int32_t (*)(odh_str, odh_str, sink, sink));

GROWS(odh_runtime_call, result);
AT(odh_runtime_call, timeout_ms, 4, uint32_t);
AT(odh_runtime_call, request, 8, odh_str);
AT(odh_runtime_call, env, 24, odh_str_list);
AT(odh_runtime_call, cancel, 40, const odh_cancel*);
AT(odh_runtime_call, progress, 48, sink);
AT(odh_runtime_call, result, 56, sink);

GROWS(odh_runtime_exec, exit_status);
AT(odh_runtime_exec, terminal, 4, uint32_t);
AT(odh_runtime_exec, argv, 8, odh_str_list);
AT(odh_runtime_exec, in, 24, int32_t);
AT(odh_runtime_exec, out, 28, int32_t);
AT(odh_runtime_exec, err, 32, int32_t);
AT(odh_runtime_exec, exit_status, 36, int32_t);

typedef int32_t (*runtime_fn)(odh_instance*, const odh_runtime_call*, sink);

GROWS(odh_runtime, locate);
AT(odh_runtime, priority, 4, int32_t);
AT(odh_runtime, role, 8, uint32_t);
AT(odh_runtime, variables, 16, odh_str_list);
AT(odh_runtime, probe, 32, runtime_fn);
AT(odh_runtime, find_image, 40, runtime_fn);
AT(odh_runtime, pull, 48, runtime_fn);
AT(odh_runtime, build, 56, runtime_fn);
AT(odh_runtime, resolve_services, 64, runtime_fn);
AT(odh_runtime, create, 72, runtime_fn);
AT(odh_runtime, start, 80, runtime_fn);
AT(odh_runtime, stop, 88, runtime_fn);
AT(odh_runtime, remove, 96, runtime_fn);
AT(odh_runtime, inspect, 104, runtime_fn);
AT(odh_runtime, list, 112, runtime_fn);
AT(odh_runtime, watch, 120, runtime_fn);
AT(odh_runtime, logs, 128, runtime_fn);
AT(odh_runtime, exec, 136,
   int32_t (*)(odh_instance*, const odh_runtime_call*, odh_runtime_exec*, sink));
AT(odh_runtime, describe_engine, 144, runtime_fn);
AT(odh_runtime, push, 152, runtime_fn);
AT(odh_runtime, locate, 160, runtime_fn);

#define IS(constant, value) _Static_assert((constant) == (value), #constant)

IS(ODH_ABI_MAJOR, 1);
IS(ODH_OK, 0);
IS(ODH_ACCESS_HIDDEN, 0);
IS(ODH_ACCESS_READ, 1);
IS(ODH_ACCESS_WRITE, 2);
IS(ODH_KIND_FOLDER, 0);
IS(ODH_KIND_FILE, 1);
IS(ODH_KIND_LINK, 2);
IS(ODH_VERDICT_DENY, 0);
IS(ODH_VERDICT_ALLOW, 1);
IS(ODH_VERDICT_ASK, 2);
IS(ODH_VERDICT_ABSTAIN, 3);
IS(ODH_RUNTIME_ENGINE, 0);
IS(ODH_RUNTIME_COMPANION, 1);
