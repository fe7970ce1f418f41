package io.seawall.jvm.log;

import java.util.Map;

/** How a line is spelt. */
final class Format {
  private Format() {}

  /** The time comes last, since alerts match on how a line starts. */
  static String text(Line line) {
    if (line.level == Level.BARE) {
      return line.text;
    }
    String trace = line.fields.get(Log.TRACE_ID);
    return line.level
        + " seawall: "
        + line.text
        + " ["
        + Timestamp.of(line.epochMillis)
        + (trace == null ? "" : " " + Log.TRACE_ID + "=" + trace)
        + "]";
  }

  static String json(Line line) {
    StringBuilder json = new StringBuilder();
    add(json, "time", Timestamp.of(line.epochMillis));
    add(json, "level", line.level.name());
    add(json, "logger", "seawall");
    add(json, "message", line.text);
    for (Map.Entry<String, String> field : line.fields.entrySet()) {
      add(json, field.getKey(), field.getValue());
    }
    return json.append('}').toString();
  }

  /** In ASCII, so that it is JSON in whatever charset stderr has. */
  private static void add(StringBuilder json, String name, String value) {
    json.append(json.length() == 0 ? "{\"" : ",\"").append(name).append("\":\"");
    for (int i = 0; i < value.length(); i++) {
      char c = value.charAt(i);
      if (c == '"' || c == '\\') {
        json.append('\\').append(c);
      } else if (c < ' ' || c > '~') {
        json.append("\\u").append(Integer.toHexString(0x10000 | c), 1, 5);
      } else {
        json.append(c);
      }
    }
    json.append('"');
  }
}
