package io.seawall.client.apacheasync;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SearchPathsTest {
  @ParameterizedTest
  @CsvSource({
    "/_search, true, false",
    "/logs-*/_search, true, false",
    "/_all/_count/, true, false",
    "/behind/a/proxy/logs/_msearch/template, true, false",
    "/logs/_explain/7, true, false",
    "/logs/_doc, false, false",
    "/logs/_doc/_search, false, false",
    "/logs/_update/_count, false, false",
    "/logs/_delete_by_query, false, false",
    "/logs/_async_search, false, false",
    "/_bulk, false, false",
    "/_search/scroll, false, true",
    "/_search/scroll/abc, false, true"
  })
  void thePathTellsWhatAPostDoes(String path, boolean reads, boolean scrolls) {
    assertThat(SearchPaths.isRead(path)).isEqualTo(reads);
    assertThat(SearchPaths.isScroll(path)).isEqualTo(scrolls);
  }
}
