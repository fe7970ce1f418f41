package com.example.legacy.catalog;

import org.springframework.web.client.RestTemplate;

/** Calls the partner with RestTemplate's default client, which is HttpURLConnection. */
public final class Catalog {
  private final RestTemplate template = new RestTemplate();
  private final String partner;

  public Catalog(String partner) {
    this.partner = partner;
  }

  public String look(String path) {
    return template.getForObject(partner + "/" + path, String.class);
  }
}
