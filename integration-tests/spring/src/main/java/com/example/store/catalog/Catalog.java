package com.example.store.catalog;

import com.example.store.Department;
import com.example.store.clients.Clients;
import java.io.IOException;
import org.springframework.stereotype.Service;

@Service
record Catalog(Clients clients) implements Department {
  @Override
  public String call(String client, String argument) throws IOException {
    return clients.call(client, argument);
  }
}
