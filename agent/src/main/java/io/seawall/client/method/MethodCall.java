package io.seawall.client.method;

import io.seawall.call.Call;
import io.seawall.guard.Deadline;
import io.seawall.guard.Guard;
import io.seawall.guard.Outcome;
import io.seawall.guard.Problem;
import io.seawall.guard.RequestKind;
import io.seawall.guard.Role;
import io.seawall.jvm.OwnClasses;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Reader;
import java.io.Writer;
import java.nio.Buffer;
import java.nio.channels.Channel;
import java.util.Enumeration;
import java.util.Iterator;
import java.util.List;
import java.util.stream.BaseStream;
import org.jspecify.annotations.Nullable;

/** One call of a named method. */
abstract class MethodCall extends Call<Object> {
  static {
    OwnClasses.initialize(Overrun.class, Park.class, Wait.class, Exceptions.class);
  }

  final RealMethod method;
  final MethodThread caller;
  private @Nullable Object receiver;
  private Object @Nullable [] arguments;

  private boolean proceeded;
  private @Nullable Object result;
  private @Nullable Throwable thrown;

  MethodCall(Guard guard, RealMethod method, MethodThread caller) {
    super(guard);
    this.method = method;
    this.caller = caller;
  }

  static MethodCall of(Guard guard, RealMethod method, MethodThread caller) {
    return method.returnsAStage
        ? new StageCall(guard, method, caller)
        : new PlainCall(guard, method, caller);
  }

  abstract @Nullable Object make(@Nullable Deadline deadline) throws Throwable;

  final @Nullable Object make(@Nullable Object on, Object @Nullable [] with) throws Throwable {
    receiver = on;
    arguments = with;
    // Nothing shows that it only reads.
    return make(caller.context.deadline(false));
  }

  /** Runs the method's own code on this thread. */
  final @Nullable Object proceed(MethodThread thread) throws Throwable {
    proceeded = true;
    thrown = null;
    try {
      Object value = method.run(thread, receiver, arguments);
      result = value;
      return value;
    } catch (Throwable failure) {
      thrown = failure;
      throw failure;
    }
  }

  /** The outcome of the method's own code, which runs now unless it already has. */
  final @Nullable Object proceedOnce() throws Throwable {
    if (thrown != null) {
      throw thrown;
    }
    return proceeded ? result : proceed(caller);
  }

  final boolean isMeantForTheApplication(Throwable exception) {
    return exception == thrown;
  }

  final boolean mayRepeatAfter(Outcome outcome) {
    return outcome == Outcome.FAILURE && mayRepeatAfterFault();
  }

  /** A second try would find a stream partly used, and could succeed with the rest. */
  @Override
  protected boolean mayRepeatAfterFault() {
    for (int i = 0; arguments != null && i < arguments.length; i++) {
      if (isUsedUp(arguments[i])) {
        return false;
      }
    }
    return method.role == Role.CALL;
  }

  private static boolean isUsedUp(@Nullable Object argument) {
    return argument instanceof InputStream
        || argument instanceof OutputStream
        || argument instanceof Reader
        || argument instanceof Writer
        || argument instanceof Channel
        || argument instanceof Buffer
        || argument instanceof Iterator
        || argument instanceof Enumeration
        || argument instanceof BaseStream;
  }

  @Override
  protected Throwable exceptionFor(Problem problem) {
    return new Exceptions(method).of(problem);
  }

  @Override
  protected final Throwable interruption(InterruptedException interrupt) {
    thrown = new Exceptions(method).of(interrupt);
    return thrown;
  }

  @Override
  protected final void throwing(Throwable failure) {
    thrown = failure;
  }

  /** The method is on the stack twice: where it runs, and where its prologue came to us. */
  @Override
  public final List<String> callersAmong(List<String> frames) {
    List<String> outer =
        frames.subList(frames.indexOf(MethodAdapter.class.getName()) + 1, frames.size());
    int prologue = outer.indexOf("java.lang.SeawallBridge") + 1;
    return prologue == 0 || prologue == outer.size()
        ? frames
        : outer.subList(prologue + 1, outer.size());
  }

  @Override
  public final int requestKind() {
    return RequestKind.of(method.key.name);
  }
}
