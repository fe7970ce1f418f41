package com.example.probe;

import java.security.AllPermission;
import java.security.Permission;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Calls a port under a security manager that denies only {@link AllPermission}. Before it first
 * says so, the manager calls the port twice: in the thread that asks, and in another.
 */
@SuppressWarnings("removal")
public final class WhileAsked extends SecurityManager {
  private final AtomicBoolean asked = new AtomicBoolean();
  private final CompletableFuture<String> outcomes = new CompletableFuture<>();
  private final String address;

  private WhileAsked(String address) {
    this.address = address;
  }

  public static void main(String[] arguments) {
    WhileAsked manager = new WhileAsked("127.0.0.1:" + arguments[0]);
    System.setSecurityManager(manager);
    System.out.println(manager.call() + ", " + manager.outcomes.join());
  }

  @Override
  public void checkPermission(Permission permission) {
    if (permission instanceof AllPermission) {
      if (!asked.getAndSet(true)) {
        String another =
            CompletableFuture.supplyAsync(this::call, task -> new Thread(task).start()).join();
        outcomes.complete(another + ", " + call());
      }
      throw new SecurityException("denied");
    }
  }

  private String call() {
    return Probe.outcome("Url", address);
  }
}
