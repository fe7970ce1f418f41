package io.seawall.it.reach.app;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.Arrays;
import java.util.Enumeration;
import java.util.Hashtable;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import javax.naming.Context;
import javax.naming.NamingEnumeration;
import javax.naming.NamingException;
import javax.naming.PartialResultException;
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
import javax.naming.ldap.LdapContext;
import javax.naming.ldap.StartTlsRequest;
import javax.naming.ldap.StartTlsResponse;

/** JNDI's LDAP client. The first word of each job is a server's URL, which also names a context. */
@SuppressWarnings("BanJNDI") // JNDI is what is tested, against servers that the tests start.
public final class Directory {
  public static final String BASE = "dc=test";

  private static final int MOST_RESULTS = 6;
  private static final String POOL = "com.sun.jndi.ldap.connect.pool";
  private static final Map<String, LdapContext> KEPT = new ConcurrentHashMap<>();
  private static final BlockingQueue<String> CHANGES = new LinkedBlockingQueue<>();

  private static volatile StartTlsResponse tls;

  private Directory() {}

  /** Logs in, and keeps the context. Further words are names and values for its environment. */
  public static String open(String[] words) throws NamingException {
    KEPT.put(words[0], connect(words[0], Arrays.copyOfRange(words, 1, words.length)));
    return "open";
  }

  public static String close(String[] words) throws NamingException {
    kept(words).close();
    return "closed";
  }

  public static String startTls(String[] words) throws NamingException, IOException {
    tls = (StartTlsResponse) kept(words).extendedOperation(new StartTlsRequest());
    tls.negotiate();
    return "secure";
  }

  /** As Spring LDAP does before it closes a context. */
  public static String endTls(String[] words) throws IOException {
    tls.close();
    return "plain";
  }

  /** Takes a name and a password, with which JNDI binds before the context's next operation. */
  public static String become(String[] words) throws NamingException {
    kept(words).addToEnvironment(Context.SECURITY_PRINCIPAL, words[1]);
    kept(words).addToEnvironment(Context.SECURITY_CREDENTIALS, words[2]);
    return "due";
  }

  public static String search(String[] words) throws NamingException {
    return namesIn(kept(words), words[1]);
  }

  /** Searches in a context from JNDI's pool. */
  public static String pooled(String[] words) throws NamingException {
    DirContext context = connect(words[0], POOL, "true");
    try {
      return namesIn(context, words[1]);
    } finally {
      context.close();
    }
  }

  /** Searches as code that takes the results for a plain {@code Enumeration} does. */
  public static String enumerate(String[] words) throws NamingException {
    StringJoiner names = new StringJoiner(" ");
    Enumeration<SearchResult> results = results(kept(words), words[1]);
    while (results.hasMoreElements()) {
      names.add(results.nextElement().getName());
    }
    return names.toString();
  }

  /** Takes the second result without asking whether there is one. */
  public static String second(String[] words) throws NamingException {
    Enumeration<SearchResult> results = results(kept(words), words[1]);
    results.nextElement();
    SearchResult second = results.nextElement();
    return second == null ? "none" : second.getName();
  }

  /** Reads on after a first failure, and counts the results. */
  public static int persevere(String[] words) throws NamingException {
    NamingEnumeration<SearchResult> results = results(kept(words), words[1]);
    int count = 0;
    for (boolean failed = false; ; failed = true) {
      try {
        for (; results.hasMore(); count++) {
          results.next();
        }
        return count;
      } catch (NamingException e) {
        if (failed) {
          throw e;
        }
      }
    }
  }

  /** Ignores partial results, as clients of Active Directory do, and counts the results. */
  public static int lenient(String[] words) throws NamingException {
    NamingEnumeration<SearchResult> results = results(kept(words), words[1]);
    int count = 0;
    try {
      for (; results.hasMore(); count++) {
        results.next();
      }
      return count;
    } catch (PartialResultException ignored) {
      return count;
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

  /** Starts a persistent search. */
  public static String watch(String[] words) throws NamingException {
    EventContext events = (EventContext) kept(words).lookup(BASE);
    events.addNamingListener(
        "",
        EventContext.SUBTREE_SCOPE,
        new ObjectChangeListener() {
          @Override
          public void objectChanged(NamingEvent event) {
            CHANGES.add(event.getNewBinding().getName());
          }

          @Override
          public void namingExceptionThrown(NamingExceptionEvent event) {
            CHANGES.add(event.getException().toString());
          }
        });
    return "watching";
  }

  public static String nextChange(String[] words) throws InterruptedException {
    return CHANGES.take();
  }

  private static LdapContext kept(String[] words) {
    return requireNonNull(KEPT.get(words[0]));
  }

  private static String namesIn(DirContext context, String filter) throws NamingException {
    TreeSet<String> names = new TreeSet<>();
    NamingEnumeration<SearchResult> results = results(context, filter);
    while (results.hasMore()) {
      names.add(results.next().getName());
    }
    return String.join(" ", names);
  }

  private static NamingEnumeration<SearchResult> results(DirContext context, String filter)
      throws NamingException {
    SearchControls controls = new SearchControls();
    controls.setCountLimit(MOST_RESULTS);
    return context.search(BASE, filter, controls);
  }

  @SuppressWarnings("JdkObsolete") // JNDI takes nothing else.
  private static LdapContext connect(String url, String... more) throws NamingException {
    Hashtable<String, String> environment = new Hashtable<>();
    environment.put(Context.INITIAL_CONTEXT_FACTORY, "com.sun.jndi.ldap.LdapCtxFactory");
    environment.put(Context.PROVIDER_URL, url);
    environment.put(Context.SECURITY_PRINCIPAL, "cn=admin");
    environment.put(Context.SECURITY_CREDENTIALS, "admin");
    for (int i = 0; i < more.length; i += 2) {
      environment.put(more[i], more[i + 1]);
    }
    return new InitialLdapContext(environment, null);
  }
}
