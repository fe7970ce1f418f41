package com.example.bank;

/** A way to one server. All of the bank's threads share it. */
public interface Client {
  /** Writes or reads a number, and returns the server's answer, which should be its text. */
  String exchange(int id, boolean write) throws Exception;

  static String text(int id) {
    return (id + ";").repeat(200);
  }
}
