package io.seawall.command.scan;

import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The methods by which code calls a covered client, or a framework that does so in turn. */
final class RemoteMethods {
  private static final class Api {
    final String name;
    final Pattern methods;

    Api(String name, String methods) {
      this.name = name;
      this.methods = Pattern.compile(methods);
    }
  }

  private static final Map<String, Api> BY_OWNER = new HashMap<>();

  static {
    add("JDK HttpClient", "send|sendAsync", "java/net/http/", "HttpClient");
    add("OkHttp", "execute|enqueue", "okhttp3/", "Call");
    add("URL (remote if it is http)", "openStream|getContent", "java/net/", "URL");
    String exchanges = "connect|getInputStream|getOutputStream|getResponseCode";
    add("HttpURLConnection", exchanges, "java/net/", "URLConnection", "HttpURLConnection");
    add("HttpURLConnection", exchanges, "javax/net/ssl/", "HttpsURLConnection");
    add(
        "Apache HttpClient 4",
        "execute",
        "org/apache/http/",
        "client/HttpClient",
        "impl/client/CloseableHttpClient",
        "impl/client/DefaultHttpClient",
        "client/fluent/Request");
    add(
        "Apache HttpClient 5",
        "execute|executeOpen",
        "org/apache/hc/client5/http/",
        "classic/HttpClient",
        "impl/classic/CloseableHttpClient",
        "fluent/Request");
    add(
        "JDBC",
        "execute.*|commit|rollback|connect",
        "java/sql/",
        "Statement",
        "PreparedStatement",
        "CallableStatement",
        "Connection",
        "Driver");
    add("JDBC", "getConnection", "", "java/sql/DriverManager", "javax/sql/DataSource");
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
    add("Feign", "target", "feign/", "Feign$Builder");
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
    Api api = BY_OWNER.get(owner);
    return api != null && api.methods.matcher(method).matches() ? api.name : null;
  }

  private static void add(String name, String methods, String prefix, String... owners) {
    for (String owner : owners) {
      BY_OWNER.put(prefix + owner, new Api(name, methods));
    }
  }
}
