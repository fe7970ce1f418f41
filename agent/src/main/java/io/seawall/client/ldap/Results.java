package io.seawall.client.ldap;

import io.seawall.instrument.hook.Invocation;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import javax.naming.NamingEnumeration;
import javax.naming.NamingException;
import javax.naming.PartialResultException;
import org.jspecify.annotations.Nullable;

/** Keeps a search that timed out halfway from looking complete, and from holding its connection. */
final class Results {
  private final Timeouts timeouts;
  private final Map<Object, NamingException> cutShort =
      Collections.synchronizedMap(new WeakHashMap<>());

  Results(Timeouts timeouts) {
    this.timeouts = timeouts;
  }

  /** For {@code hasMore} and {@code next}. */
  @Nullable Object step(Invocation invocation) throws Throwable {
    NamingEnumeration<?> results = (NamingEnumeration<?>) invocation.receiver();
    NamingException earlier = cutShort.get(results);
    if (earlier != null) {
      throw earlier;
    }
    try {
      return invocation.proceed();
    } catch (NamingException failure) {
      if (timeouts.behind(failure) == null) {
        throw failure;
      }
      NamingException timeout = withoutPartialResult(failure);
      cutShort.put(results, timeout);
      // Much code leaves this to the end of the results, and until then a context does not close.
      results.close();
      throw timeout;
    }
  }

  /** The JDK's own answers any failure with false. */
  boolean hasMoreElements(Invocation invocation) throws NamingException {
    try {
      return ((NamingEnumeration<?>) invocation.receiver()).hasMore();
    } catch (NamingException failure) {
      swallowUnlessTimedOut(failure, invocation);
      return false;
    } catch (RuntimeException | Error unchecked) {
      invocation.deliberate(unchecked);
      throw unchecked;
    }
  }

  /** The JDK's own answers any failure with null. */
  @Nullable Object nextElement(Invocation invocation) throws NamingException {
    try {
      return ((NamingEnumeration<?>) invocation.receiver()).next();
    } catch (NamingException failure) {
      swallowUnlessTimedOut(failure, invocation);
      return null;
    } catch (RuntimeException | Error unchecked) {
      invocation.deliberate(unchecked);
      throw unchecked;
    }
  }

  private void swallowUnlessTimedOut(NamingException failure, Invocation invocation)
      throws NamingException {
    ((NamingEnumeration<?>) invocation.receiver()).close();
    Throwable timeout = timeouts.behind(failure);
    if (timeout != null) {
      IOException cause =
          timeout instanceof IOException ? (IOException) timeout : new IOException(timeout);
      throw invocation.deliberate(new UncheckedIOException(timeout.getMessage(), cause));
    }
  }

  /** JNDI wraps a referral's failure in the type that clients of Active Directory ignore. */
  private static NamingException withoutPartialResult(NamingException failure) {
    Throwable cause = failure.getRootCause();
    return failure instanceof PartialResultException && cause instanceof NamingException
        ? withoutPartialResult((NamingException) cause)
        : failure;
  }
}
