package io.seawall.it.reach.ldap;

import com.unboundid.ldap.listener.InMemoryDirectoryServer;
import com.unboundid.ldap.listener.InMemoryDirectoryServerConfig;
import com.unboundid.ldap.listener.InMemoryListenerConfig;
import com.unboundid.ldap.listener.interceptor.InMemoryInterceptedSearchRequest;
import com.unboundid.ldap.listener.interceptor.InMemoryOperationInterceptor;
import com.unboundid.ldap.sdk.Entry;
import com.unboundid.ldap.sdk.LDAPException;
import com.unboundid.ldap.sdk.SearchResultEntry;
import com.unboundid.ldap.sdk.controls.EntryChangeNotificationControl;
import com.unboundid.ldap.sdk.controls.PersistentSearchChangeType;
import com.unboundid.ldap.sdk.controls.PersistentSearchRequestControl;
import io.seawall.it.reach.app.Directory;
import io.seawall.it.support.FaultProxy;
import java.io.IOException;
import java.net.InetAddress;
import java.util.concurrent.CompletableFuture;

/** UnboundID's directory server behind a proxy, with the entry cn=first. */
final class LdapServer implements AutoCloseable {
  final InMemoryDirectoryServer directory;
  final FaultProxy proxy;
  final String url;

  /** The first persistent search, which this server cannot serve by itself. */
  final CompletableFuture<InMemoryInterceptedSearchRequest> watch = new CompletableFuture<>();

  private final CompletableFuture<Void> closed = new CompletableFuture<>();

  LdapServer() throws Exception {
    InMemoryDirectoryServerConfig config = new InMemoryDirectoryServerConfig(Directory.BASE);
    config.addAdditionalBindCredentials("cn=admin", "admin");
    config.setListenerConfigs(
        InMemoryListenerConfig.createLDAPConfig(
            "plain", InetAddress.getLoopbackAddress(), 0, null));
    config.addInMemoryOperationInterceptor(
        new InMemoryOperationInterceptor() {
          @Override
          public void processSearchRequest(InMemoryInterceptedSearchRequest search) {
            String oid = PersistentSearchRequestControl.PERSISTENT_SEARCH_REQUEST_OID;
            if (search.getRequest().hasControl(oid)) {
              watch.complete(search);
              closed.join();
            }
          }
        });
    directory = new InMemoryDirectoryServer(config);
    directory.add("dn: " + Directory.BASE, "objectClass: domain", "dc: test");
    directory.add("dn: cn=first," + Directory.BASE, "objectClass: device", "cn: first");
    directory.startListening();
    proxy = new FaultProxy(directory.getListenPort());
    url = "ldap://127.0.0.1:" + proxy.port();
  }

  void announceAChange() throws LDAPException {
    Entry entry = directory.getEntry("cn=first," + Directory.BASE);
    EntryChangeNotificationControl change =
        new EntryChangeNotificationControl(PersistentSearchChangeType.MODIFY, null, -1);
    watch.join().sendSearchEntry(new SearchResultEntry(entry, change));
  }

  @Override
  public void close() throws IOException {
    closed.complete(null);
    proxy.close();
    directory.shutDown(true);
  }
}
