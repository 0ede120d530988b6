#include "wire/result_files.hpp"

#include "base/text.hpp"
#include "wire/incoming.hpp"

namespace runglass {
namespace {

// The fields of the file that the value is: a block that says of what type it is, or an image's `data:` URL.
Json file_in(const Json& value) {
  Json fields;
  if (value.string().starts_with("data:image/")) fields = describe_file(Json().set("url", value));
  if (value["type"].is_string() && value.size() <= 5) fields = describe_file(value);
  const bool typed = !fields.is("mediaType", "application/octet-stream") || value.is("type", "resource");
  return typed && !inline_content(fields.string("url")).empty() ? fields : Json();
}

void lift_files(Json& value, Json& files) {
  for (std::size_t index = 0; index < value.size(); ++index) {
    if (Json file = file_in(value.at(index)); file.present()) {
      files.push(std::move(file));
      value.replace(index, Json::of_string(concat({"[file ", std::to_string(files.size()), ", below]"})));
    } else {
      lift_files(value.edit(index), files);
    }
  }
}

}  // namespace

Json split_files_from(const Json& output) {
  // A list of blocks, alone or as in MCP's result, keeps its order.
  const Json& list = output.size() == output.pick({"content", "isError", "_meta", "structuredContent"}).size() &&
                             output["content"].is_array()
                         ? output["content"]
                         : output;
  Json pieces;
  bool has_file = false;
  for (const Json& block :
       list.at(0)["type"].is_string() && list.is_array() ? list : Json(Json::array().push(output))) {
    Json files;
    if (Json file = file_in(block); file.present()) {
      files.push(std::move(file));
    } else {
      Json rest = block.string("type").ends_with("text") && block["text"].is_string() ? block["text"] : block;
      lift_files(rest, files);
      if (!rest.is_string() || !rest.string().empty()) pieces.push(Json::of_string(rest.text()));
    }
    has_file = has_file || files.present();
    for (const Json& file : files) pieces.push(file);
  }
  return has_file ? pieces : Json();
}

}  // namespace runglass
