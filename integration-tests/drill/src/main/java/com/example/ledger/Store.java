package com.example.ledger;

/** Somewhere to write an entry. None of them has a timeout of its own. */
interface Store {
  void write(String entry) throws Exception;
}
