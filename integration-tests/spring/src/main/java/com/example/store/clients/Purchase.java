package com.example.store.clients;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;

@Entity
public class Purchase {
  @Id String reference;

  protected Purchase() {}

  Purchase(String reference) {
    this.reference = reference;
  }
}
