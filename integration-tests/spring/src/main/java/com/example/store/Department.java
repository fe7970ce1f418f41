package com.example.store;

import java.io.IOException;

public interface Department {
  String call(String client, String argument) throws IOException;
}
