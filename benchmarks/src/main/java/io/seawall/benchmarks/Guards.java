package io.seawall.benchmarks;

import com.alibaba.csp.sentinel.Entry;
import com.alibaba.csp.sentinel.SphU;
import com.alibaba.csp.sentinel.slots.block.BlockException;
import com.alibaba.csp.sentinel.slots.block.RuleConstant;
import com.alibaba.csp.sentinel.slots.block.degrade.DegradeRule;
import com.alibaba.csp.sentinel.slots.block.degrade.DegradeRuleManager;
import com.alibaba.csp.sentinel.slots.block.flow.FlowRule;
import com.alibaba.csp.sentinel.slots.block.flow.FlowRuleManager;
import dev.failsafe.Failsafe;
import dev.failsafe.FailsafeExecutor;
import dev.failsafe.RetryPolicy;
import dev.failsafe.Timeout;
import io.github.resilience4j.bulkhead.Bulkhead;
import io.github.resilience4j.bulkhead.BulkheadConfig;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.decorators.Decorators;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.timelimiter.TimeLimiter;
import io.seawall.guard.Alarm;
import io.seawall.guard.Guard;
import io.seawall.guard.Outcome;
import io.seawall.guard.Permit;
import io.seawall.guard.Role;
import io.seawall.policy.destination.Destination;
import io.seawall.policy.yaml.InvalidPolicyException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Threads;

/** An empty call under retry, breaker and bulkhead, in Seawall and in each peer. */
@State(Scope.Benchmark)
public class Guards {
  @SuppressWarnings("UnnecessaryLambda") // One object, which every peer is given.
  private final Supplier<Object> call = () -> this;

  private final ExecutorService pool = Executors.newCachedThreadPool();
  private final Supplier<Object> resilience4j =
      Decorators.ofSupplier(call)
          .withBulkhead(Bulkhead.of("b", BulkheadConfig.custom().maxConcurrentCalls(100).build()))
          .withCircuitBreaker(CircuitBreaker.ofDefaults("c"))
          .withRetry(Retry.ofDefaults("r"))
          .decorate();
  private final TimeLimiter timeLimiter = TimeLimiter.of(Duration.ofMinutes(1));
  private final FailsafeExecutor<Object> failsafe =
      Failsafe.with(
          RetryPolicy.ofDefaults(),
          dev.failsafe.CircuitBreaker.ofDefaults(),
          dev.failsafe.Bulkhead.of(100));
  private final FailsafeExecutor<Object> failsafeTimed =
      failsafe.compose(Timeout.of(Duration.ofMinutes(1)));
  private Guard guard;

  /** Each thread keeps its alarm, as in the JDBC hooks. */
  @State(Scope.Thread)
  public static class Timer {
    private Alarm alarm;

    @Setup
    public void make(Guards shared) {
      alarm =
          new Alarm(shared.guard.watchdog) {
            @Override
            public void run() {
              throw new AssertionError("an empty call timed out");
            }
          };
    }
  }

  /** Apart, so that Sentinel starts its threads and its log only in its own benchmark. */
  @State(Scope.Benchmark)
  public static class SentinelRules {
    @Setup
    public void load() {
      FlowRuleManager.loadRules(
          List.of(new FlowRule("api").setGrade(RuleConstant.FLOW_GRADE_THREAD).setCount(100)));
      DegradeRuleManager.loadRules(
          List.of(
              new DegradeRule("api")
                  .setGrade(RuleConstant.DEGRADE_GRADE_EXCEPTION_RATIO)
                  .setCount(0.5)
                  .setTimeWindow(5)));
    }
  }

  @Setup
  public void start() throws InvalidPolicyException {
    guard =
        Parts.routes("{name: p, " + Parts.ALL_SECTIONS + "}")
            .to(Destination.http("api", 80))
            .guard("GET", "/", null);
  }

  @TearDown
  public void stop() {
    pool.shutdown();
  }

  @Benchmark
  public Object seawall(Timer timer) {
    Permit permit = guard.begin(Role.CALL, null);
    if (permit.acquire().join() != null) {
      throw new AssertionError("refused");
    }
    timer.alarm.armAfter(permit.allowanceNanos());
    Object result = call.get();
    permit.end(timer.alarm.disarm() ? Outcome.SUCCESS : Outcome.FAILURE);
    return result;
  }

  @Benchmark
  @Threads(2)
  public Object seawallOnTwoThreads(Timer timer) {
    return seawall(timer);
  }

  @Benchmark
  public Object resilience4j() {
    return resilience4j.get();
  }

  @Benchmark
  @Threads(2)
  public Object resilience4jOnTwoThreads() {
    return resilience4j.get();
  }

  @Benchmark
  public Object resilience4jTimed() throws Exception {
    return timeLimiter.executeFutureSupplier(() -> pool.submit(resilience4j::get));
  }

  @Benchmark
  public Object failsafe() {
    return failsafe.get(call::get);
  }

  @Benchmark
  public Object failsafeTimed() {
    return failsafeTimed.get(call::get);
  }

  @Benchmark
  public Object sentinel(SentinelRules loaded) throws BlockException {
    Entry entry = SphU.entry("api");
    Object result = call.get();
    entry.exit();
    return result;
  }
}
