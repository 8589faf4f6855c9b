"""Just enough of a plugin host to ask a sandbox plugin for its plan through the C ABI."""

import ctypes as c
import shutil


def struct(**members):
    return type("Struct", (c.Structure,), {"_fields_": list(members.items())})


U32, U64, POINTER = c.c_uint32, c.c_uint64, c.c_void_p
Str = struct(data=c.c_char_p, size=U64)
Received = struct(data=POINTER, size=U64)
List = struct(items=c.POINTER(Str), count=U64)
Write = c.CFUNCTYPE(None, POINTER, Received)
Sink = struct(context=POINTER, write=Write)
SinkPointer = c.POINTER(Sink)
Query = c.CFUNCTYPE(POINTER, POINTER, Received)
Host = struct(size=U32, minor=U32, context=POINTER, query=Query)
Find = c.CFUNCTYPE(c.c_int32, POINTER, Received, SinkPointer, SinkPointer)
Locations = struct(size=U32, reserved=U32, libexec=Str, share=Str, find=Find)
Create = c.CFUNCTYPE(c.c_int32, POINTER, Str, POINTER, POINTER)
Destroy = c.CFUNCTYPE(None, POINTER)
Plugin = struct(
    head=U32 * 4, names=Str * 3, create=Create, destroy=Destroy, query=c.CFUNCTYPE(POINTER, Str)
)
Sandbox = struct(head=U32 * 2, probe=POINTER, plan=c.CFUNCTYPE(c.c_int32, *[POINTER] * 4))
Rule = struct(size=U32, access=U32, kind=U32, reserved=U32, path=Str, source=Str)
Rules = c.POINTER(c.POINTER(Rule))
Request = struct(
    size=U32, uid=U32, gid=U32, ready=U32, paths=Rules, count=U64, argv=List, terminal=Str
)
Plan = struct(size=U32, reserved=U32, argv=SinkPointer, env=SinkPointer, files=SinkPointer)


def text(value):
    data = str(value).encode()
    return Str(data, len(data))


def sink(into):
    return c.pointer(Sink(None, Write(lambda _, s: into.append(c.string_at(s.data, s.size)))))


def sized(kind, *members):
    return kind(c.sizeof(kind), *members)


def rule(access, path, kind="folder", source=""):
    access, kind = ["hidden", "read", "write"].index(access), ["folder", "file", "link"].index(kind)
    return c.pointer(sized(Rule, access, kind, 0, text(path), text(source)))


@Find
def find_program(host, name, path, error):
    found = shutil.which(c.string_at(name.data, name.size).decode()) or ""
    data = c.create_string_buffer(found.encode())
    path[0].write(path[0].context, Received(c.addressof(data), len(data) - 1))
    return 0


def plan(library, libexec, rules, argv, uid, gid, network_ready=False, terminal=""):
    """Returns the launcher's argv and files."""
    locations = sized(Locations, 0, text(libexec), text(""), find_program)
    host = sized(Host, 0, None, Query(lambda *_: c.addressof(locations)))
    entry = c.CDLL(library).odh_plugin_entry_v1
    entry.restype = c.POINTER(Plugin)
    plugin, instance = entry()[0], POINTER()
    errors, launcher, files = [], [], []
    assert plugin.create(c.byref(host), text("{}"), c.byref(instance), sink(errors)) == 0, errors

    paths = (c.POINTER(Rule) * len(rules))(*rules)
    words = List((Str * len(argv))(*map(text, argv)), len(argv))
    request = sized(Request, uid, gid, network_ready, paths, len(rules), words, text(terminal))
    sinks = sized(Plan, 0, sink(launcher), sink([]), sink(files))
    sandbox = Sandbox.from_address(plugin.query(text("odh.sandbox/1")))
    status = sandbox.plan(instance, c.byref(request), c.byref(sinks), sink(errors))
    plugin.destroy(instance)
    assert status == 0, errors
    return [word.decode() for word in launcher], files
