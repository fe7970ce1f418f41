package io.seawall.it.reach.ldap;

import static io.seawall.it.reach.app.Directory.BASE;

import com.unboundid.ldap.listener.InMemoryDirectoryServer;
import com.unboundid.ldap.listener.InMemoryDirectoryServerConfig;
import com.unboundid.ldap.listener.InMemoryListenerConfig;
import com.unboundid.ldap.listener.interceptor.InMemoryInterceptedAddRequest;
import com.unboundid.ldap.listener.interceptor.InMemoryInterceptedSearchEntry;
import com.unboundid.ldap.listener.interceptor.InMemoryInterceptedSearchRequest;
import com.unboundid.ldap.listener.interceptor.InMemoryInterceptedSimpleBindRequest;
import com.unboundid.ldap.listener.interceptor.InMemoryOperationInterceptor;
import com.unboundid.ldap.sdk.Entry;
import com.unboundid.ldap.sdk.LDAPException;
import com.unboundid.ldap.sdk.SearchResultEntry;
import com.unboundid.ldap.sdk.controls.EntryChangeNotificationControl;
import com.unboundid.ldap.sdk.controls.PersistentSearchChangeType;
import com.unboundid.ldap.sdk.controls.PersistentSearchRequestControl;
import io.seawall.it.support.FaultProxy;
import io.seawall.it.support.http.Tls;
import java.io.IOException;
import java.net.InetAddress;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.net.ssl.SSLContext;

/** UnboundID's directory server behind a proxy, with the entry cn=first. */
final class LdapServer implements AutoCloseable {
  final InMemoryDirectoryServer directory;
  final FaultProxy proxy;
  final String url;

  /** The binds, searches and adds that have arrived. */
  final List<String> received = new CopyOnWriteArrayList<>();

  /** The first persistent search, which this server cannot serve by itself. */
  final CompletableFuture<InMemoryInterceptedSearchRequest> watch = new CompletableFuture<>();

  private final CompletableFuture<Void> closed = new CompletableFuture<>();
  private volatile CompletableFuture<Void> released = CompletableFuture.completedFuture(null);

  /** It offers StartTLS. */
  LdapServer() throws Exception {
    this("ldap");
  }

  LdapServer(String scheme) throws Exception {
    InMemoryDirectoryServerConfig config = new InMemoryDirectoryServerConfig(BASE);
    config.addAdditionalBindCredentials("cn=admin", "admin");
    config.addAdditionalBindCredentials("cn=user", "right");
    config.setSchema(null);
    SSLContext tls = Tls.context();
    InetAddress loopback = InetAddress.getLoopbackAddress();
    config.setListenerConfigs(
        scheme.equals("ldaps")
            ? InMemoryListenerConfig.createLDAPSConfig(
                scheme, loopback, 0, tls.getServerSocketFactory(), tls.getSocketFactory())
            : InMemoryListenerConfig.createLDAPConfig(scheme, loopback, 0, tls.getSocketFactory()));
    config.addInMemoryOperationInterceptor(new Interceptor());
    directory = new InMemoryDirectoryServer(config);
    directory.add("dn: " + BASE, "objectClass: domain", "dc: test");
    add("first");
    directory.startListening();
    proxy = new FaultProxy(directory.getListenPort());
    url = scheme + "://127.0.0.1:" + proxy.port();
  }

  /** A policy that names this server's port. */
  String policy(String keys) {
    return "{name: p%d, match: {protocol: tcp, host: '127.0.0.1:%d'}, %s}"
        .formatted(proxy.port(), proxy.port(), keys);
  }

  void add(String name) throws Exception {
    directory.add("dn: cn=" + name + "," + BASE, "objectClass: device", "cn: " + name);
  }

  void referTo(LdapServer other) throws Exception {
    directory.add(
        "dn: cn=other," + BASE,
        "objectClass: referral",
        "cn: other",
        "ref: " + other.url + "/" + BASE);
  }

  /** Searches stop before the entry cn=second, until {@link #release}. */
  void holdBackTheSecond() {
    released = new CompletableFuture<>();
  }

  void release() {
    released.complete(null);
  }

  void announceAChange() throws LDAPException {
    Entry entry = directory.getEntry("cn=first," + BASE);
    EntryChangeNotificationControl change =
        new EntryChangeNotificationControl(PersistentSearchChangeType.MODIFY, null, -1);
    watch.join().sendSearchEntry(new SearchResultEntry(entry, change));
  }

  @Override
  public void close() throws IOException {
    release();
    closed.complete(null);
    proxy.close();
    directory.shutDown(true);
  }

  private final class Interceptor extends InMemoryOperationInterceptor {
    @Override
    public void processSimpleBindRequest(InMemoryInterceptedSimpleBindRequest bind) {
      received.add("bind " + bind.getRequest().getBindDN());
    }

    @Override
    public void processAddRequest(InMemoryInterceptedAddRequest add) {
      received.add("add " + add.getRequest().getDN());
    }

    @Override
    public void processSearchRequest(InMemoryInterceptedSearchRequest search) {
      received.add("search " + search.getRequest().getFilter());
      String oid = PersistentSearchRequestControl.PERSISTENT_SEARCH_REQUEST_OID;
      if (search.getRequest().hasControl(oid)) {
        watch.complete(search);
        closed.join();
      }
    }

    @Override
    public void processSearchEntry(InMemoryInterceptedSearchEntry entry) {
      if (entry.getSearchEntry().getDN().startsWith("cn=second,")) {
        released.join();
      }
    }
  }
}
