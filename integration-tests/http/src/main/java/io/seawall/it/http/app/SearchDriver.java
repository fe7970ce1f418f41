package io.seawall.it.http.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import co.elastic.clients.transport.rest5_client.low_level.Rest5Client;
import com.sun.net.httpserver.HttpServer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.opensearch.client.json.jackson.JacksonJsonpMapper;
import org.opensearch.client.opensearch.generic.OpenSearchGenericClient;
import org.opensearch.client.opensearch.generic.Requests;
import org.opensearch.client.transport.httpclient5.ApacheHttpClient5TransportBuilder;

/**
 * Calls through the search engine's client that "via" names. "nodes" has the URLs of its nodes, and
 * a new client tries them in that order. "dead" tells which nodes it has given up.
 */
public final class SearchDriver implements Driver {
  @Override
  public void call(Job job) throws Exception {
    if (job.order.has("within")) {
      searchWithinARequest(job);
    } else {
      search(job);
    }
  }

  /** The request's caller allows the milliseconds in "within". */
  private static void searchWithinARequest(Job job) throws Exception {
    CompletableFuture<Exception> failure = new CompletableFuture<>();
    InetAddress loopback = InetAddress.getLoopbackAddress();
    HttpServer server = HttpServer.create(new InetSocketAddress(loopback, 0), 1);
    server.createContext(
        "/",
        exchange -> {
          try {
            search(job);
            failure.complete(null);
          } catch (Exception e) {
            failure.complete(e);
          }
        });
    server.start();
    try (Socket socket = new Socket(loopback, server.getAddress().getPort())) {
      String head = "GET /front HTTP/1.1\r\nX-Timeout-Ms: " + job.order.number("within");
      socket.getOutputStream().write((head + "\r\n\r\n").getBytes(UTF_8));
      if (failure.get() != null) {
        throw failure.get();
      }
    } finally {
      server.stop(0);
    }
  }

  private static void search(Job job) throws Exception {
    List<URI> nodes = new ArrayList<>();
    for (String node : job.order.text("nodes").split(" ", -1)) {
      nodes.add(URI.create(node));
    }
    String path = URI.create(job.order.text("url")).getPath();
    job.seen.put("dead", "");
    switch (job.order.text("via")) {
      case "elasticsearch":
        job.seen.put("status", elasticsearch(job, nodes, path));
        break;
      case "rest5":
        job.seen.put("status", rest5(job, nodes, path));
        break;
      case "opensearch":
        job.seen.put("status", openSearch(job, nodes, path));
        break;
      default:
        job.seen.put("status", transport(job, nodes, path));
    }
  }

  private static void dead(Job job, int port) {
    job.seen.put("dead", (job.seen.text("dead") + " " + port).trim());
  }

  private static int elasticsearch(Job job, List<URI> nodes, String path) throws Exception {
    org.elasticsearch.client.Request request =
        new org.elasticsearch.client.Request(job.method(), path);
    request.setJsonEntity(job.order.has("body") ? job.order.text("body") : null);
    try (org.elasticsearch.client.RestClient client =
        org.elasticsearch.client.RestClient.builder(
                nodes.stream()
                    .map(node -> org.apache.http.HttpHost.create(node.toString()))
                    .toArray(org.apache.http.HttpHost[]::new))
            .setFailureListener(
                new org.elasticsearch.client.RestClient.FailureListener() {
                  @Override
                  public void onFailure(org.elasticsearch.client.Node node) {
                    dead(job, node.getHost().getPort());
                  }
                })
            .build()) {
      job.begin();
      if (!job.order.flag("async")) {
        return client.performRequest(request).getStatusLine().getStatusCode();
      }
      CompletableFuture<Integer> status = new CompletableFuture<>();
      client.performRequestAsync(
          request,
          new org.elasticsearch.client.ResponseListener() {
            @Override
            public void onSuccess(org.elasticsearch.client.Response response) {
              status.complete(response.getStatusLine().getStatusCode());
            }

            @Override
            public void onFailure(Exception failure) {
              status.completeExceptionally(failure);
            }
          });
      return Job.await(status);
    }
  }

  private static int rest5(Job job, List<URI> nodes, String path) throws Exception {
    co.elastic.clients.transport.rest5_client.low_level.Request request =
        new co.elastic.clients.transport.rest5_client.low_level.Request(job.method(), path);
    request.setJsonEntity(job.order.has("body") ? job.order.text("body") : null);
    try (Rest5Client client =
        Rest5Client.builder(hosts(nodes))
            .setFailureListener(
                new Rest5Client.FailureListener() {
                  @Override
                  public void onFailure(
                      co.elastic.clients.transport.rest5_client.low_level.Node node) {
                    dead(job, node.getHost().getPort());
                  }
                })
            .build()) {
      job.begin();
      if (!job.order.flag("async")) {
        return client.performRequest(request).getStatusCode();
      }
      CompletableFuture<Integer> status = new CompletableFuture<>();
      client.performRequestAsync(
          request,
          new co.elastic.clients.transport.rest5_client.low_level.ResponseListener() {
            @Override
            public void onSuccess(
                co.elastic.clients.transport.rest5_client.low_level.Response response) {
              status.complete(response.getStatusCode());
            }

            @Override
            public void onFailure(Exception failure) {
              status.completeExceptionally(failure);
            }
          });
      return Job.await(status);
    }
  }

  private static int openSearch(Job job, List<URI> nodes, String path) throws Exception {
    org.opensearch.client.Request request = new org.opensearch.client.Request(job.method(), path);
    request.setJsonEntity(job.order.has("body") ? job.order.text("body") : null);
    try (org.opensearch.client.RestClient client =
        org.opensearch.client.RestClient.builder(hosts(nodes))
            .setFailureListener(
                new org.opensearch.client.RestClient.FailureListener() {
                  @Override
                  public void onFailure(org.opensearch.client.Node node) {
                    dead(job, node.getHost().getPort());
                  }
                })
            .build()) {
      job.begin();
      if (!job.order.flag("async")) {
        return client.performRequest(request).getStatusLine().getStatusCode();
      }
      CompletableFuture<Integer> status = new CompletableFuture<>();
      client.performRequestAsync(
          request,
          new org.opensearch.client.ResponseListener() {
            @Override
            public void onSuccess(org.opensearch.client.Response response) {
              status.complete(response.getStatusLine().getStatusCode());
            }

            @Override
            public void onFailure(Exception failure) {
              status.completeExceptionally(failure);
            }
          });
      return Job.await(status);
    }
  }

  private static int transport(Job job, List<URI> nodes, String path) throws Exception {
    Requests.JsonBodyBuilder request = Requests.builder().method(job.method()).endpoint(path);
    if (job.order.has("body")) {
      request.json(job.order.text("body"));
    }
    try (org.opensearch.client.transport.httpclient5.ApacheHttpClient5Transport transport =
        ApacheHttpClient5TransportBuilder.builder(hosts(nodes))
            .setMapper(new JacksonJsonpMapper())
            .setFailureListener(
                new org.opensearch.client.transport.httpclient5.ApacheHttpClient5Transport
                    .FailureListener() {
                  @Override
                  public void onFailure(
                      org.opensearch.client.transport.httpclient5.internal.Node node) {
                    dead(job, node.getHost().getPort());
                  }
                })
            .build()) {
      OpenSearchGenericClient client = new OpenSearchGenericClient(transport);
      job.begin();
      return job.order.flag("async")
          ? Job.await(client.executeAsync(request.build())).getStatus()
          : client.execute(request.build()).getStatus();
    }
  }

  private static org.apache.hc.core5.http.HttpHost[] hosts(List<URI> nodes) {
    return nodes.stream()
        .map(org.apache.hc.core5.http.HttpHost::create)
        .toArray(org.apache.hc.core5.http.HttpHost[]::new);
  }
}
