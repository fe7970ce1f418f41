package io.seawall.call;

import io.seawall.guard.Outcome;
import io.seawall.guard.Permit;
import io.seawall.guard.Problem;

/** An attempt that the policy's fault section fails. The client never hears of it. */
final class InjectedAttempt<R> extends Attempt<R> {
  private final Call<R> call;
  private final Problem fault;

  InjectedAttempt(Call<R> call, Permit permit, Problem fault) {
    super(permit);
    this.call = call;
    this.fault = fault;
  }

  @Override
  void start() {
    permit.end(Outcome.FAILURE);
    failed(call.exceptionFor(fault));
  }

  @Override
  void failed(Throwable thrown) {
    permit.end(Outcome.IGNORED);
    setOutcome(null, thrown);
    call.attemptEnded();
  }

  /** It stands for a failure after which the destination may have acted. */
  @Override
  protected boolean mayRepeat() {
    return call.mayRepeatAfterFault();
  }

  @Override
  protected void abort(boolean timedOut) {}
}
