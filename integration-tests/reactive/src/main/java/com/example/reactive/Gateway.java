package com.example.reactive;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;

/** Spring Cloud Gateway as it comes. Its routes are in its arguments, and it prints its port. */
@SpringBootApplication(proxyBeanMethods = false)
public class Gateway {
  protected Gateway() {}

  public static void main(String[] arguments) {
    System.out.println(
        SpringApplication.run(Gateway.class, arguments)
            .getEnvironment()
            .getProperty("local.server.port"));
  }
}
