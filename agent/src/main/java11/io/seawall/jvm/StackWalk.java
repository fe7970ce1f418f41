package io.seawall.jvm;

import java.lang.StackWalker.Option;
import java.lang.StackWalker.StackFrame;
import java.util.EnumSet;
import java.util.function.Supplier;

/** {@link Callers} by StackWalker. A method reference is only a hidden frame. */
final class StackWalk implements Supplier<Class<?>[]> {
  private final StackWalker walker = StackWalker.getInstance(options());

  private static EnumSet<Option> options() {
    // Named, since it is newer than the API that this is compiled against.
    Option classesOnly = Option.valueOf("DROP_METHOD_INFO");
    return EnumSet.of(Option.RETAIN_CLASS_REFERENCE, Option.SHOW_HIDDEN_FRAMES, classesOnly);
  }

  @Override
  public Class<?>[] get() {
    return walker.walk(
        frames -> frames.map(StackFrame::getDeclaringClass).toArray(Class<?>[]::new));
  }
}
