package io.seawall.it.fleet;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.stream.IntStream;

/** The calls that reached a {@link Partner}, in order. Times are those of {@link Time}. */
record Arrivals(List<Arrival> all) {
  /** With the replica of each call that was then at the server, this one included. */
  record Arrival(double time, String replica, List<String> inFlight) {}

  int count() {
    return all.size();
  }

  double first() {
    assertThat(all).as("the calls that arrived").isNotEmpty();
    return all.get(0).time;
  }

  Arrivals between(double start, double end) {
    return new Arrivals(all.stream().filter(a -> a.time >= start && a.time < end).toList());
  }

  /** As if the other replicas had made no call. */
  Arrivals from(List<Replica> replicas) {
    List<String> names = replicas.stream().map(replica -> replica.name).toList();
    return new Arrivals(
        all.stream()
            .filter(a -> names.contains(a.replica))
            .map(a -> new Arrival(a.time, a.replica, only(names, a.inFlight)))
            .toList());
  }

  List<Integer> countsOf(List<Replica> replicas) {
    return replicas.stream().map(replica -> from(List.of(replica)).count()).toList();
  }

  double perSecond(double start, double end) {
    return between(start, end).count() / (end - start);
  }

  /** The counts of all windows of 10 s in this time. A count is extreme at an arrival's edge. */
  IntSummaryStatistics inAnyTenSeconds(double start, double end) {
    assertThat(end - start).as("the seconds to slide over").isGreaterThanOrEqualTo(10);
    IntStream atArrivals =
        between(start, end - 10).all.stream()
            .flatMapToInt(a -> IntStream.of(inTen(a.time), inTen(Math.nextUp(a.time))));
    return IntStream.concat(IntStream.of(inTen(start), inTen(end - 10)), atArrivals)
        .summaryStatistics();
  }

  int mostAtOnce() {
    return all.stream().mapToInt(a -> a.inFlight.size()).max().orElse(0);
  }

  /** How long after the start so many calls were at the server at once, or infinity. */
  double secondsUntilAtOnce(int calls, double start) {
    return all.stream()
        .filter(a -> a.time >= start && a.inFlight.size() >= calls)
        .mapToDouble(a -> a.time - start)
        .findFirst()
        .orElse(Double.POSITIVE_INFINITY);
  }

  /**
   * How long after the start came the first second with so many calls, or infinity. It must also be
   * the mean of three seconds, which a burst alone cannot bring about.
   */
  double secondsUntilPerSecond(int calls, double start) {
    return all.stream()
        .filter(a -> a.time >= start)
        .filter(a -> perSecond(a.time, a.time + 1) >= calls)
        .filter(a -> perSecond(a.time, a.time + 3) >= calls)
        .mapToDouble(a -> a.time - start)
        .findFirst()
        .orElse(Double.POSITIVE_INFINITY);
  }

  /** The calls in each second, which shows what happened when a test fails. */
  String bySecond(double start, double end) {
    return "calls in each second: "
        + IntStream.range(0, (int) (end - start))
            .mapToObj(second -> between(start + second, start + second + 1).count())
            .toList();
  }

  private int inTen(double start) {
    return between(start, start + 10).count();
  }

  private static List<String> only(List<String> names, List<String> calls) {
    return calls.stream().filter(names::contains).toList();
  }
}
