#pragma once

#include <span>

namespace odh::kubernetes {

using Words = std::span<char*>;

/// Prints it with errno's text, if there is one, and exits with 126.
[[noreturn]] void fail(const char* what, const char* subject);

/// USER is a name or a number, and may have :GROUP. An empty one is the container's.
void become(char* user);
void note_own_user();

/// Triples. `volume FOLDER FROM` makes a folder that is missing, with what the image has at FROM.
/// `copy FOLDER ID` waits until that has been received.
void prepare(Words triples);
/// Replaces the folder, unless it has this id, with the files on stdin. Each is NAME MODE SIZE.
void receive(const char* folder, const char* id, Words files);

}  // namespace odh::kubernetes
