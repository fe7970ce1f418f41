package io.seawall.it.http.app;

import com.azure.core.http.HttpMethod;
import com.azure.core.http.HttpPipeline;
import com.azure.core.http.HttpPipelineBuilder;
import com.azure.core.http.HttpRequest;
import com.azure.core.http.HttpResponse;
import com.azure.core.http.policy.RetryPolicy;
import com.azure.core.util.Context;

/** Calls through the Azure SDK's pipeline, with its default retries and its default client. */
public final class AzureDriver implements Driver {
  private final HttpPipeline pipeline =
      new HttpPipelineBuilder().policies(new RetryPolicy()).build();

  @Override
  public void call(Job job) {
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
