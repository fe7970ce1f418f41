package io.seawall.command.scan;

import io.seawall.client.Clients;
import io.seawall.instrument.hook.Client.Api;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The methods by which code calls a client, or a framework that does so in turn. */
final class RemoteMethods {
  private static final Map<String, List<Api>> BY_OWNER = new HashMap<>();

  static {
    Clients.ALL.forEach(client -> client.apis().forEach(RemoteMethods::add));
    // Frameworks that need no hook, since they call one of the clients.
    String spring = "org/springframework/";
    add(
        "RestTemplate",
        "\\w+For\\w+|exchange|execute|put|delete",
        spring + "web/client/",
        "RestTemplate",
        "RestOperations");
    add(
        "RestClient",
        "get|head|post|put|patch|delete|options|method",
        spring + "web/client/",
        "RestClient");
    add(
        "JdbcTemplate",
        "query.*|update|batchUpdate|execute|call",
        spring + "jdbc/core/",
        "JdbcTemplate",
        "JdbcOperations",
        "namedparam/NamedParameterJdbcTemplate");
    add("Retrofit", "execute|enqueue", "retrofit2/", "Call");
    add(
        "MyBatis",
        "select.*|insert|update|delete|getMapper",
        "org/apache/ibatis/session/",
        "SqlSession");
    String queries = "find|persist|merge|remove|flush|getResult\\w+|getSingleResult|executeUpdate";
    add("JPA", queries, "javax/persistence/", "EntityManager", "Query", "TypedQuery");
    add("JPA", queries, "jakarta/persistence/", "EntityManager", "Query", "TypedQuery");
    String verbs = "get|head|post|put|delete|options|trace|method";
    add("JAX-RS", verbs, "com/sun/jersey/api/client/", "WebResource", "WebResource$Builder");
    for (String root : Arrays.asList("javax", "jakarta")) {
      add(
          "JAX-RS",
          verbs + "|invoke|submit",
          root + "/ws/rs/client/",
          "Invocation",
          "Invocation$Builder",
          "SyncInvoker",
          "AsyncInvoker",
          "CompletionStageRxInvoker");
      add("JavaMail", "send|sendMessage|connect", root + "/mail/", "Transport", "Store");
    }

    // These have the names that they have in OtherClient.
    add("JavaMail", "send", spring + "mail/", "MailSender", "javamail/JavaMailSender");
    add(
        "JNDI LDAP",
        "<init>|search|getAttributes|modifyAttributes|createSubcontext|extendedOperation|reconnect",
        "javax/naming/",
        "directory/DirContext",
        "directory/InitialDirContext",
        "ldap/LdapContext",
        "ldap/InitialLdapContext");
    add(
        "JNDI LDAP",
        "search.*|find.*|lookup.*|authenticate|bind|rebind|unbind|modifyAttributes",
        spring + "ldap/core/",
        "LdapTemplate",
        "LdapOperations");
    add("RMI", "lookup", "java/rmi/", "Naming", "registry/Registry");
    add("Socket", "<init>", "java/net/", "Socket");
    add("Socket", "createSocket", "javax/net/", "SocketFactory", "ssl/SSLSocketFactory");
  }

  private RemoteMethods() {}

  /** The client or framework that the method belongs to, or null if it makes no remote call. */
  static @Nullable String apiOf(String owner, String method) {
    for (Api api : BY_OWNER.getOrDefault(owner, Collections.emptyList())) {
      if (method.matches(api.methods)) {
        return api.name;
      }
    }
    return null;
  }

  private static void add(String name, String methods, String prefix, String... types) {
    add(new Api(name, methods, prefix, types));
  }

  private static void add(Api api) {
    api.owners.forEach(owner -> BY_OWNER.computeIfAbsent(owner, key -> new ArrayList<>()).add(api));
  }
}
