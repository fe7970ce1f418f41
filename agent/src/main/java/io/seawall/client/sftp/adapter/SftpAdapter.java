package io.seawall.client.sftp.adapter;

import static java.util.Objects.requireNonNull;

import io.seawall.client.NamedField;
import io.seawall.client.method.SshChannel;
import io.seawall.client.sftp.SftpHooks.Operation;
import io.seawall.guard.route.Routes;
import io.seawall.instrument.hook.Adapter;
import io.seawall.instrument.hook.Invocation;
import org.jspecify.annotations.Nullable;

/**
 * Closes the channel of a transfer whose source or target we have failed. JSch leaves the server's
 * answers unread, and would take each for that of a later request.
 */
public final class SftpAdapter implements Adapter {
  private static final NamedField NEXT_REQUEST = new NamedField("seq");
  private static final Integer OVERWRITE = 0;

  public SftpAdapter(Routes routes) {}

  @Override
  public @Nullable Object intercept(Invocation invocation) throws Throwable {
    Object channel = invocation.receiver();
    int firstForData = nextRequestOf(channel) + requestsToOpen(invocation);
    try {
      return invocation.proceed();
    } catch (Exception failure) {
      // From its first request for data on, only JSch's local variables tell what is unread.
      if (nextRequestOf(channel) - firstForData > 0) {
        SshChannel.closeIfWeCaused(failure, channel);
      }
      throw failure;
    }
  }

  private static int nextRequestOf(Object channel) {
    return (Integer) requireNonNull(NEXT_REQUEST.of(channel));
  }

  /** An upload that resumes or appends first asks for the file's size. */
  private static int requestsToOpen(Invocation invocation) {
    boolean isUpload = invocation.operation() == Operation.UPLOAD;
    return isUpload && !OVERWRITE.equals(invocation.arguments()[3]) ? 2 : 1;
  }
}
