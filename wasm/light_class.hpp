#pragma once

#include <emscripten/bind.h>

#include <cstdint>

// Binds a class as plain functions that take the object's address. Embind's own classes would cost every page 4 kB,
// for inheritance and smart pointers that nothing here uses. `construct` in web/wasm/core.ts is the other half.
namespace runglass::light_class {

using Address = std::uintptr_t;

template <typename Class>
Class* at(Address address) {
  return reinterpret_cast<Class*>(address);  // NOLINT(performance-no-int-to-ptr)
}

template <auto Create, typename Class, typename... Args>
void bind_lifetime(const char* name, const char* delete_name, Class* (* /*signature*/)(Args...)) {
  emscripten::function(name, +[](Args... args) { return reinterpret_cast<Address>(Create(args...)); });
  emscripten::function(delete_name, +[](Address self) { delete at<Class>(self); });
}

template <auto Method, typename Class, typename Result, typename... Args>
void bind_method(const char* name, Result (* /*signature*/)(Class&, Args...)) {
  emscripten::function(name, +[](Address self, Args... args) { return Method(*at<Class>(self), args...); });
}

template <auto Method, typename Class, typename Result, typename... Args>
void bind_method(const char* name, Result (Class::* /*signature*/)(Args...)) {
  emscripten::function(name, +[](Address self, Args... args) { return (at<Class>(self)->*Method)(args...); });
}

// `Create` returns a new object. The names are `Class` and `Class.delete`.
template <auto Create>
void lifetime(const char* name, const char* delete_name) {
  bind_lifetime<Create>(name, delete_name, Create);
}

// A member function, or a function of the object, named `Class.method`.
template <auto Method>
void method(const char* name) {
  bind_method<Method>(name, Method);
}

}  // namespace runglass::light_class
