package io.seawall.command.scan;

import io.seawall.client.Clients;
import io.seawall.instrument.hook.Client.Api;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The methods by which code calls a covered client, or a framework that does so in turn. */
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
