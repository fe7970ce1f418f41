package io.seawall.it.fleet;

/** How calls ended for their callers. A call's time runs from when it was due. */
record Tally(int answered, int refused, int failed, long slowestMillis, String lastFailure) {
  static Tally parse(String line) {
    String[] words = line.split(" ", 5);
    return new Tally(
        Integer.parseInt(words[0]),
        Integer.parseInt(words[1]),
        Integer.parseInt(words[2]),
        Long.parseLong(words[3]),
        words[4]);
  }

  Tally plus(Tally other) {
    return new Tally(
        answered + other.answered,
        refused + other.refused,
        failed + other.failed,
        Math.max(slowestMillis, other.slowestMillis),
        other.lastFailure.isEmpty() ? lastFailure : other.lastFailure);
  }

  int unanswered() {
    return refused + failed;
  }

  String summary() {
    return "%d answered, %d refused, %d failed".formatted(answered, refused, failed);
  }
}
