package io.seawall.client.apache.v5;

import io.seawall.client.apache.Snapshot;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hc.client5.http.auth.AuthCache;
import org.apache.hc.client5.http.auth.AuthExchange;
import org.apache.hc.client5.http.protocol.HttpClientContext;
import org.apache.hc.core5.http.HttpHost;
import org.jspecify.annotations.Nullable;

/**
 * The logins that an attempt leaves in the context, where the next would find them half done or
 * failed.
 */
public final class ContextState {
  private final HttpClientContext context;
  private final Map<HttpHost, AuthExchange> exchanges;
  private final List<Snapshot> logins = new ArrayList<>(0);
  private final @Nullable AuthCache cache;
  private final @Nullable Object userToken;

  public ContextState(HttpClientContext context) {
    this.context = context;
    exchanges = new HashMap<>(context.getAuthExchanges());
    exchanges.values().forEach(login -> logins.add(new Snapshot(AuthExchange.class, login)));
    cache = context.getAuthCache();
    userToken = context.getUserToken();
  }

  public void restore() {
    logins.forEach(Snapshot::restore);
    context.getAuthExchanges().clear();
    context.getAuthExchanges().putAll(exchanges);
    context.setAuthCache(cache);
    context.setUserToken(userToken);
  }
}
