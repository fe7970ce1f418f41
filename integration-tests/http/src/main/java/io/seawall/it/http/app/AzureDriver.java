package io.seawall.it.http.app;

import com.azure.core.http.HttpMethod;
import com.azure.core.http.HttpPipeline;
import com.azure.core.http.HttpPipelineBuilder;
import com.azure.core.http.HttpRequest;
import com.azure.core.http.HttpResponse;
import com.azure.core.http.okhttp.OkHttpAsyncHttpClientBuilder;
import com.azure.core.http.policy.RetryPolicy;
import com.azure.core.util.Context;
import com.azure.storage.common.policy.RequestRetryOptions;
import com.azure.storage.common.policy.RequestRetryPolicy;

/** Calls through the Azure SDK: by its default retries and client, or by Storage's over OkHttp. */
public final class AzureDriver implements Driver {
  private final HttpPipeline usual = new HttpPipelineBuilder().policies(new RetryPolicy()).build();
  private final HttpPipeline storage =
      new HttpPipelineBuilder()
          .policies(
              new RequestRetryPolicy(
                  new RequestRetryOptions(null, 2, (Integer) null, 1L, 1L, null)))
          .httpClient(new OkHttpAsyncHttpClientBuilder().build())
          .build();

  @Override
  public void call(Job job) {
    HttpPipeline pipeline = job.order.text("via").equals("storage") ? storage : usual;
    HttpRequest request = new HttpRequest(HttpMethod.valueOf(job.method()), job.order.text("url"));
    if (job.upload() != null) {
      request.setBody(job.upload());
    }
    job.begin();
    try (HttpResponse response =
        job.order.flag("reactive")
            ? pipeline.send(request).block()
            : pipeline.sendSync(request, Context.NONE)) {
      job.seen.put("status", response.getStatusCode());
    }
  }
}
