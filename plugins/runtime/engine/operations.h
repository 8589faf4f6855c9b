#pragma once

#include "engine/engine.h"

// The functions of odh.runtime/1. Each reads its request from the engine's call, and answers there.
namespace odh::runtime {

// about.cc
void probe(const Engine& engine);
void describe_engine(const Engine& engine);
bool is_podman(const Engine& engine);
bool has_gpus(const Engine& engine);

// images.cc
void find_image(const Engine& engine);
void pull(const Engine& engine);
void build(const Engine& engine);
void push(const Engine& engine);
/// The engine's record of it, or null.
json::value image_record(const Engine& engine, const std::string& reference);
/// The same, or throws.
json::value present_image(const Engine& engine, const std::string& reference);

// create.cc
void create(const Engine& engine);

// containers.cc
void start(const Engine& engine);
void stop(const Engine& engine);
void remove(const Engine& engine);
void inspect(const Engine& engine);
void list(const Engine& engine);
/// The engine's record of a container, or null.
json::value container_record(const Engine& engine, const std::string& id);
/// That of a workload's main container, or throws.
json::value present_container(const Engine& engine, const std::string& name);
void remove_container(const Engine& engine, const std::string& id, bool with_volumes);

// streams.cc
void watch(const Engine& engine);
void logs(const Engine& engine);
int exec(const Engine& engine, const sdk::Exec& exec);

}  // namespace odh::runtime
