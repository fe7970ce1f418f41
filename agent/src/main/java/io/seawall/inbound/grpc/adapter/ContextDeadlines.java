package io.seawall.inbound.grpc.adapter;

import io.grpc.Context;
import io.seawall.call.DeadlineSource;
import io.seawall.guard.Deadline;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Keeps a request's deadline in gRPC's context, so that it goes wherever that does. */
final class ContextDeadlines extends DeadlineSource {
  private final Context.Key<Optional<Deadline>> key = Context.key("seawall-deadline");

  /** The current context, with this deadline. */
  Context with(Deadline deadline) {
    Context context = Context.current().withValue(key, Optional.of(deadline));
    register();
    return context;
  }

  /** A fork keeps all values, but is how an application says that work is not its request's. */
  Context withoutDeadline(Context fork) {
    return key.get(fork) == null ? fork : fork.withValue(key, Optional.empty());
  }

  /** A task may be background work, also where its executor passes the context on. */
  @Override
  @SuppressWarnings("ReferenceEquality")
  protected @Nullable Deadline deadlineInPlaceOf(@Nullable Deadline ofTheTask) {
    Optional<Deadline> held = key.get();
    if (held == null) {
      return ofTheTask;
    }
    Deadline deadline = held.orElse(null);
    return deadline != null && deadline.forTasks() == ofTheTask ? ofTheTask : deadline;
  }
}
