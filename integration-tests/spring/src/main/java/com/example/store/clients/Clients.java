package com.example.store.clients;

import java.io.IOException;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.http.client.JdkClientHttpRequestFactory;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.web.client.RestClient;
import retrofit2.Call;
import retrofit2.HttpException;
import retrofit2.Response;
import retrofit2.Retrofit;
import retrofit2.converter.scalars.ScalarsConverterFactory;
import retrofit2.http.GET;
import retrofit2.http.Query;
import retrofit2.http.Url;

/** The clients that all departments share. Every real call is made deep inside a framework. */
@Component
public class Clients {
  interface Partner {
    @GET
    Call<String> get(@Url String path, @Query("key") String key);
  }

  private final RestClient restClient;
  private final Partner partner;
  private final String key;
  private final Purchases purchases;
  private final TransactionTemplate transactions;

  Clients(
      @Value("${partner.url}") String url,
      @Value("${partner.key}") String key,
      RestClient.Builder builder,
      Purchases purchases,
      TransactionTemplate transactions) {
    this.key = key;
    this.purchases = purchases;
    this.transactions = transactions;
    restClient = builder.baseUrl(url).requestFactory(new JdkClientHttpRequestFactory()).build();
    partner =
        new Retrofit.Builder()
            .baseUrl(url)
            .addConverterFactory(ScalarsConverterFactory.create())
            .build()
            .create(Partner.class);
  }

  /** The argument is a path for the HTTP clients, and seconds of work for the database. */
  public String call(String client, String argument) throws IOException {
    return switch (client) {
      case "RestClient" ->
          restClient.get().uri("/{path}?key={key}", argument, key).retrieve().body(String.class);
      case "Retrofit" -> bodyOf(partner.get(argument, key).execute());
      case "JPA" -> transactions.execute(transaction -> purchase(argument));
      default -> throw new IllegalArgumentException(client);
    };
  }

  private String purchase(String seconds) {
    purchases.saveAndFlush(new Purchase(seconds));
    return purchases.sleep(Double.parseDouble(seconds));
  }

  private static String bodyOf(Response<String> response) {
    if (!response.isSuccessful()) {
      throw new HttpException(response);
    }
    return response.body();
  }
}
