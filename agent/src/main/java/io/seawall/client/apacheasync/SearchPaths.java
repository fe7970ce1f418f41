package io.seawall.client.apacheasync;

import java.util.regex.Pattern;

/** Tells what a request to Elasticsearch or OpenSearch does, where its method does not. */
final class SearchPaths {
  /** The first name with an underscore decides: {@code /logs/_doc/_search} is a document's id. */
  private static final String INDICES = "(?:/(?:[^_/][^/]*+|_all))*+";

  private static final Pattern READ =
      Pattern.compile(
          INDICES
              + "/_(?:m?search(?:/template)?|count|mget|field_caps|search_shards|terms_enum"
              + "|validate/query|analyze|rank_eval|m?termvectors(?:/[^/]+)?|explain/[^/]+)/?");
  private static final Pattern SCROLL = Pattern.compile(INDICES + "/_search/scroll(?:/.*)?");

  private SearchPaths() {}

  /** Whether a POST to this path only reads. */
  static boolean isRead(String path) {
    return READ.matcher(path).matches();
  }

  /** A scroll moves its cursor whatever the method, so sending it twice would skip a page. */
  static boolean isScroll(String path) {
    return SCROLL.matcher(path).matches();
  }
}
