package com.example.legacy.billing;

import java.io.Closeable;
import java.io.IOException;
import org.apache.http.client.methods.HttpGet;
import org.apache.http.impl.client.BasicResponseHandler;
import org.apache.http.impl.client.CloseableHttpClient;
import org.apache.http.impl.client.HttpClients;

/** Calls the partner with Apache HttpClient 4. */
public final class Billing implements Closeable {
  private final CloseableHttpClient client = HttpClients.custom().setMaxConnPerRoute(20).build();
  private final String partner;

  public Billing(String partner) {
    this.partner = partner;
  }

  public String fetch(String path) throws IOException {
    return client.execute(new HttpGet(partner + "/" + path), new BasicResponseHandler());
  }

  @Override
  public void close() throws IOException {
    client.close();
  }
}
