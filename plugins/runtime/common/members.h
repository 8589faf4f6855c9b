#pragma once

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>
#include <map>
#include <odh/types.hpp>

// Reading JSON in which a member may be absent or null, which is the same as empty.
namespace odh::runtime {

namespace json = boost::json;
using sdk::Strings;
using Variables = std::map<std::string, std::string>;

/// Throws unless it is an object with no other members than these.
json::value read_request(std::string_view text, const Strings& known);
void require_only(const json::value& object, const Strings& known);

/// Null if there is none.
const json::value& member(const json::value& object, std::string_view key);
const json::array& items_of(const json::value& array);
const json::object& members_of(const json::value& object);

std::string text_of(const json::value& object, std::string_view key);
bool is_set(const json::value& object, std::string_view key);
Strings strings_of(const json::value& object, std::string_view key);
Variables variables_of(const json::value& object, std::string_view key);

json::array to_json(const Strings& strings);
json::object to_json(const Variables& variables);

}  // namespace odh::runtime
