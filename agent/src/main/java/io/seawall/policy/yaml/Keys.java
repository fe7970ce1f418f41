package io.seawall.policy.yaml;

import static io.seawall.policy.yaml.Key.group;
import static io.seawall.policy.yaml.Key.items;
import static io.seawall.policy.yaml.Key.list;
import static io.seawall.policy.yaml.Key.section;
import static io.seawall.policy.yaml.Key.value;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Every key of the policy file. Reading, merging, suggestions and the output of {@code check}
 * follow this table, and a test holds docs/policy.md to it.
 */
final class Keys {
  static final Key MATCH =
      group(
          "match",
          "Which calls the policy is for; without it, every HTTP and JDBC call.",
          Arrays.asList(
              list(
                  "host",
                  Kind.HOST,
                  "",
                  "The host as the application wrote it, with an optional port."),
              list("class", Kind.CLASS, "", "A class on the calling thread's stack."),
              list("protocol", Kind.PROTOCOL, "", "The kind of call; without it, http and jdbc."),
              list(
                  "path",
                  Kind.PATH,
                  "",
                  "The path of an HTTP request, without its query, or a gRPC method."),
              list("method", Kind.METHOD, "", "The method of an HTTP request."),
              list(
                  "database",
                  Kind.DATABASE,
                  "",
                  "The database, service name, SID or alias in a JDBC URL."),
              list("call", Kind.CALL, "", "A method to protect, as Class#method.")));

  private static final Key TIMEOUT =
      section(
              "timeout",
              "off",
              "Frees the caller and stops the work.",
              value(
                      "attempt",
                      Kind.DURATION,
                      "none",
                      "The longest that one attempt may keep the application waiting.")
                  .clearable(),
              value(
                      "total",
                      Kind.DURATION,
                      "none",
                      "The same, over all attempts and the pauses between them.")
                  .clearable(),
              value("idle", Kind.DURATION, "none", "The longest wait with no progress.")
                  .clearable(),
              value(
                      "connect",
                      Kind.DURATION,
                      "none",
                      "The longest wait for one address to accept a connection, or for one name look-up.")
                  .clearable())
          .withShortForm();

  private static final Key BUDGET =
      section(
          "budget",
          "on",
          "Stops retries when they stop helping.",
          value("burst", Kind.COUNT, "20", "The tokens in a full budget; a retry takes one."),
          value(
              "refill",
              Kind.PERCENT,
              "10%",
              "The part of a token that a successful first attempt adds."));

  private static final Key RETRY =
      section(
          "retry",
          "off",
          "Repeats a failed call when that is safe.",
          value("attempts", Kind.COUNT, "3", "The most attempts, the first included."),
          value("backoff", Kind.WAIT, "100ms", "The pause before the first retry."),
          value("multiplier", Kind.FACTOR, "2", "How much each further pause grows."),
          value("max-backoff", Kind.WAIT, "5s", "The longest pause.").clearable(),
          value(
              "jitter",
              Kind.JITTER,
              "full",
              "Whether a pause is random between zero and its length."),
          value(
                  "max-retry-after",
                  Kind.WAIT,
                  "5s",
                  "The longest Retry-After to wait for; past it the response is returned.")
              .clearable(),
          list("statuses", Kind.STATUS, "[429, 502, 503, 504]", "The responses that are retried.")
              .clearable(),
          list(
                  "methods",
                  Kind.METHOD,
                  "[GET, HEAD, OPTIONS]",
                  "The methods that are safe to send again.")
              .clearable(),
          value(
                  "idempotency-header",
                  Kind.HEADER,
                  "none",
                  "A request with this header is safe to send again, whatever its method.")
              .clearable(),
          value(
              "statements",
              Kind.SWITCH,
              "false",
              "Repeats an auto-commit statement that lost a deadlock, a serialization conflict or a lock wait."),
          BUDGET);

  private static final Key BREAKER =
      section(
          "breaker",
          "off",
          "Rejects calls to a destination that is down.",
          value(
                  "failure-rate",
                  Kind.PERCENT,
                  "none",
                  "Opens when this share of the calls in the window failed.")
              .clearable(),
          value(
              "min-calls",
              Kind.COUNT,
              "20",
              "The calls that the window needs before its rate counts."),
          value("window", Kind.DURATION, "10s", "How far back the rate looks."),
          value(
                  "consecutive-failures",
                  Kind.LIMIT,
                  "auto",
                  "Opens after this many failures in a row, or auto.")
              .clearable(),
          value(
                  "slow-call",
                  Kind.DURATION,
                  "none",
                  "A call that takes longer, its wait in the client's queue apart, counts as a failure.")
              .clearable(),
          list("statuses", Kind.STATUS, "[502, 503, 504]", "The responses that count as failures.")
              .clearable(),
          value(
              "open", Kind.PERIOD, "auto", "How long it rejects calls before it probes, or auto."),
          value("probes", Kind.COUNT, "1", "The trial calls that must all succeed to close it."),
          value("force", Kind.FORCE, "none", "Holds it open or closed, whatever the calls do.")
              .clearable());

  private static final Key SCOPE =
      value(
          "scope", Kind.SCOPE, "jvm", "Whether the limit is for each jvm or for the whole fleet.");

  private static final Key BULKHEAD =
      section(
              "bulkhead",
              "off",
              "Limits the calls that wait on one destination.",
              value("max-concurrent", Kind.LIMIT, "", "The most calls at once, or auto.")
                  .required(),
              value(
                  "max-wait",
                  Kind.WAIT,
                  "0ms",
                  "How long a further call waits for room before it is rejected."),
              SCOPE)
          .withShortForm();

  private static final Key RATE =
      value("rate", Kind.RATE, "", "How fast the bucket fills.").required();

  private static final Key BURST =
      value(
          "burst",
          Kind.COUNT,
          "",
          "The size of the bucket; without it, one second's worth and at least 1.");

  private static final Key RATE_LIMIT =
      section(
              "rate-limit",
              "off",
              "Limits how often one destination is called.",
              RATE,
              BURST,
              value(
                  "max-wait",
                  Kind.WAIT,
                  "0ms",
                  "How long a call waits for a token before it is rejected."),
              SCOPE)
          .withShortForm();

  private static final Key FALLBACK =
      section(
          "fallback",
          "off",
          "A fixed HTTP response in place of a final failure.",
          value("status", Kind.ANSWER, "", "Its status.").required(),
          Key.pairs("headers", Kind.FIELD, "Its headers, as name: value pairs.").clearable(),
          value("body", Kind.BODY, "", "Its body, sent as UTF-8."),
          list("methods", Kind.METHOD, "[GET, HEAD]", "The methods that it stands in for."));

  private static final Key FAULT =
      section(
          "fault",
          "off",
          "Injects delays and errors, to rehearse a policy.",
          value("probability", Kind.PERCENT, "", "The share of attempts that are hit.").required(),
          value("delay", Kind.DURATION, "none", "How long such an attempt is held up.").clearable(),
          value(
                  "error",
                  Kind.ERROR,
                  "none",
                  "The HTTP status that it then gets, or io for an I/O error.")
              .clearable());

  static final Key DEFAULTS =
      group(
          "defaults",
          "What every policy inherits; it matches no call by itself.",
          Arrays.asList(
              value(
                  "mode",
                  Kind.MODE,
                  "enforce",
                  "Whether the policy applies; a match that is off leaves the call alone."),
              TIMEOUT,
              RETRY,
              BREAKER,
              BULKHEAD,
              RATE_LIMIT,
              FALLBACK,
              FAULT,
              value(
                      "deadline-header",
                      Kind.HEADER,
                      "none",
                      "A request header that tells the server the milliseconds left.")
                  .clearable()));

  static final Key POLICIES =
      items(
          "policies",
          "The policies in order; a call gets the first that matches.",
          beforeInherited(
              value("name", Kind.NAME, "", "Names the policy in messages; no two are alike.")
                  .required(),
              MATCH));

  static final Key INBOUND =
      items(
          "inbound",
          "The limits on incoming requests; a request gets the first that matches.",
          Arrays.asList(
              value("name", Kind.NAME, "", "Names it in messages; no two are alike.").required(),
              group(
                  "match",
                  "Which requests it is for; without it, every HTTP request.",
                  Arrays.asList(
                      list("protocol", Kind.SERVED, "", "The kind of request; without it, http."),
                      list(
                          "path",
                          Kind.PATH,
                          "",
                          "The path, context path included, or a gRPC method."),
                      list("method", Kind.METHOD, "", "The method."),
                      list("port", Kind.PORT, "", "The local port that the request came in on."))),
              value(
                  "mode",
                  Kind.MODE,
                  "enforce",
                  "Whether it applies; a match that is off is exempt."),
              value(
                      "max-concurrent",
                      Kind.LIMIT,
                      "none",
                      "The most requests at once, or auto; more get 503.")
                  .clearable(),
              section(
                      "rate-limit",
                      "off",
                      "Limits how often requests come; more get 429.",
                      RATE,
                      BURST,
                      SCOPE)
                  .withShortForm(),
              value(
                  "retry-after",
                  Kind.DURATION,
                  "1s",
                  "The Retry-After of a rejection, rounded up to seconds."),
              value(
                      "deadline",
                      Kind.DURATION,
                      "none",
                      "The time that a request has for its outgoing calls.")
                  .clearable(),
              value(
                      "deadline-header",
                      Kind.HEADER,
                      "none",
                      "A request header whose milliseconds shorten the deadline.")
                  .clearable()));

  static final Key FLEET =
      section(
          "fleet",
          "off",
          "The Redis through which replicas share their limits.",
          value("redis", Kind.REDIS, "", "Its URL; with sentinels, the host is the master's name.")
              .required(),
          list(
                  "sentinels",
                  Kind.SENTINEL,
                  "none",
                  "The sentinels that know the master, as host:port or URLs.")
              .clearable(),
          value(
                  "ca-file",
                  Kind.PEM,
                  "none",
                  "The certificates to trust for TLS; without it, the JVM's.")
              .clearable(),
          value(
                  "name",
                  Kind.NAME,
                  "",
                  "The service; replicas with the same name share their limits.")
              .required(),
          value(
              "replicas",
              Kind.COUNT,
              "1",
              "What a JVM divides a limit by until it has heard from Redis."));

  static final Key FILE =
      group(
          "the file",
          "A Seawall policy file.",
          Arrays.asList(
              value("version", Kind.VERSION, "1", "The version of this format."),
              value("mode", Kind.MODE, "enforce", "A ceiling on the mode of every policy."),
              DEFAULTS,
              POLICIES,
              INBOUND,
              FLEET,
              value(
                      "report",
                      Kind.FILE,
                      "none",
                      "A file to write the report to, every 10 s and at exit.")
                  .clearable(),
              value(
                      "metrics",
                      Kind.LISTENER,
                      "none",
                      "Where to serve Prometheus metrics; on loopback unless a host is given.")
                  .clearable(),
              value(
                  "status-page",
                  Kind.AUDIENCE,
                  "local",
                  "Who gets the live page on the metrics port: local clients, the public, or nobody (off)."),
              value("jmx", Kind.SWITCH, "false", "Registers read-only MBeans."),
              group(
                  "log",
                  "How and where the agent writes its lines.",
                  Arrays.asList(
                      value("format", Kind.FORMAT, "text", "With json, each line is one object."),
                      value("file", Kind.FILE, "none", "A file to append to, in place of stderr.")
                          .clearable()))));

  private Keys() {}

  private static List<Key> beforeInherited(Key... own) {
    List<Key> keys = new ArrayList<>(Arrays.asList(own));
    keys.addAll(DEFAULTS.children);
    return keys;
  }
}
