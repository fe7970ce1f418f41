package io.seawall.it.reach.app;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.Hashtable;
import java.util.Map;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import javax.naming.Context;
import javax.naming.NamingEnumeration;
import javax.naming.NamingException;
import javax.naming.directory.Attributes;
import javax.naming.directory.BasicAttributes;
import javax.naming.directory.DirContext;
import javax.naming.directory.SearchControls;
import javax.naming.directory.SearchResult;
import javax.naming.event.EventContext;
import javax.naming.event.NamingEvent;
import javax.naming.event.NamingExceptionEvent;
import javax.naming.event.ObjectChangeListener;
import javax.naming.ldap.InitialLdapContext;

/** JNDI's LDAP client. The first word of each job is a server's URL, which also names a context. */
public final class Directory {
  public static final String BASE = "dc=test";

  private static final Map<String, DirContext> KEPT = new ConcurrentHashMap<>();

  private Directory() {}

  /** Logs in, and keeps the context. */
  public static String open(String[] words) throws NamingException {
    KEPT.put(words[0], connect(words[0], false));
    return "open";
  }

  public static String search(String[] words) throws NamingException {
    return namesIn(kept(words), words[1]);
  }

  /** Searches in a context from JNDI's pool. */
  public static String pooled(String[] words) throws NamingException {
    DirContext context = connect(words[0], true);
    try {
      return namesIn(context, words[1]);
    } finally {
      context.close();
    }
  }

  /** Takes a name, and the length of a description. */
  public static String add(String[] words) throws NamingException {
    Attributes attributes = new BasicAttributes("objectClass", "device");
    attributes.put(
        "description", new String(new char[Integer.parseInt(words[2])]).replace('\0', 'x'));
    kept(words).createSubcontext("cn=" + words[1] + "," + BASE, attributes).close();
    return "added";
  }

  /** Waits for the first change, by a persistent search. */
  public static String watch(String[] words) throws Exception {
    CompletableFuture<String> changed = new CompletableFuture<>();
    EventContext events = (EventContext) kept(words).lookup(BASE);
    events.addNamingListener(
        "",
        EventContext.SUBTREE_SCOPE,
        new ObjectChangeListener() {
          @Override
          public void objectChanged(NamingEvent event) {
            changed.complete(event.getNewBinding().getName());
          }

          @Override
          public void namingExceptionThrown(NamingExceptionEvent event) {
            changed.completeExceptionally(event.getException());
          }
        });
    return changed.get(50, SECONDS);
  }

  private static DirContext kept(String[] words) {
    return requireNonNull(KEPT.get(words[0]));
  }

  private static String namesIn(DirContext context, String filter) throws NamingException {
    TreeSet<String> names = new TreeSet<>();
    NamingEnumeration<SearchResult> results = context.search(BASE, filter, new SearchControls());
    while (results.hasMore()) {
      names.add(results.next().getName());
    }
    return String.join(" ", names);
  }

  @SuppressWarnings("JdkObsolete") // JNDI takes nothing else.
  private static DirContext connect(String url, boolean pooled) throws NamingException {
    Hashtable<String, String> environment = new Hashtable<>();
    environment.put(Context.INITIAL_CONTEXT_FACTORY, "com.sun.jndi.ldap.LdapCtxFactory");
    environment.put(Context.PROVIDER_URL, url);
    environment.put(Context.SECURITY_PRINCIPAL, "cn=admin");
    environment.put(Context.SECURITY_CREDENTIALS, "admin");
    environment.put("com.sun.jndi.ldap.connect.pool", "" + pooled);
    return new InitialLdapContext(environment, null);
  }
}
