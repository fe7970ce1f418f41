package com.example.store.billing;

import com.example.store.Department;
import com.example.store.clients.Clients;
import java.io.IOException;
import org.springframework.stereotype.Service;

@Service
record Billing(Clients clients) implements Department {
  @Override
  public String call(String client, String argument) throws IOException {
    return clients.call(client, argument);
  }
}
