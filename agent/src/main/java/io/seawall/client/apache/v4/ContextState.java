package io.seawall.client.apache.v4;

import io.seawall.client.apache.Snapshot;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import org.apache.http.auth.AuthState;
import org.apache.http.client.protocol.HttpClientContext;
import org.apache.http.impl.client.RedirectLocations;
import org.apache.http.protocol.HttpContext;
import org.jspecify.annotations.Nullable;

/**
 * Undoes what an attempt leaves in the context. For example, after a redirect the context holds the
 * second host's credentials, which a retry would send to the first host.
 */
public final class ContextState {
  private static final String[] ATTRIBUTES = {
    HttpClientContext.TARGET_AUTH_STATE,
    HttpClientContext.PROXY_AUTH_STATE,
    HttpClientContext.AUTH_CACHE,
    HttpClientContext.USER_TOKEN,
    HttpClientContext.REDIRECT_LOCATIONS
  };

  private final HttpContext context;
  private final @Nullable Object[] values = new Object[ATTRIBUTES.length];
  private final List<Snapshot> logins = new ArrayList<>(2);
  private final List<Object> redirects = new ArrayList<>(0);

  public ContextState(HttpContext context) {
    this.context = context;
    for (int i = 0; i < ATTRIBUTES.length; i++) {
      Object value = context.getAttribute(ATTRIBUTES[i]);
      values[i] = value;
      if (value instanceof AuthState) {
        logins.add(new Snapshot(AuthState.class, value));
      } else if (value instanceof RedirectLocations) {
        redirects.addAll((RedirectLocations) value);
      }
    }
  }

  public void restore() {
    logins.forEach(Snapshot::restore);
    for (int i = 0; i < ATTRIBUTES.length; i++) {
      Object value = values[i];
      if (value == null) {
        context.removeAttribute(ATTRIBUTES[i]);
      } else {
        context.setAttribute(ATTRIBUTES[i], value);
      }
      if (value instanceof RedirectLocations) {
        RedirectLocations visited = (RedirectLocations) value;
        visited.getAll().forEach(visited::remove);
        redirects.forEach(uri -> visited.add((URI) uri));
      }
    }
  }
}
