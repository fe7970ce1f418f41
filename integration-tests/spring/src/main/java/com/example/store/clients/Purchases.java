package com.example.store.clients;

import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.Query;

interface Purchases extends JpaRepository<Purchase, String> {
  @Query(value = "select 'slept' from pg_sleep(:seconds)", nativeQuery = true)
  String sleep(double seconds);
}
