package io.seawall.instrument.hook;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One method of a client's API and the places where it is rewritten. Names are the JVM's own. */
public final class Hook {
  public final String owner;
  public final String name;
  public final String descriptor;

  /** What the method means to its adapter. */
  public final Enum<?> operation;

  /** Whether the adapter is only told that the method begins, and cannot stand in for it. */
  public final boolean notice;

  private List<String> siteOwners = Collections.emptyList();
  private List<String> siteClasses = Collections.emptyList();
  private List<String> prologueClasses = Collections.emptyList();
  private @Nullable String prologueException;
  private boolean isProtected;
  private boolean seesResult;
  private boolean needsDialer;
  private boolean needsDeadlines;
  private boolean watchesSockets;
  private boolean stallsSockets;

  private Hook(String owner, String name, String descriptor, Enum<?> operation, boolean notice) {
    this.owner = owner;
    this.name = name;
    this.descriptor = descriptor;
    this.operation = operation;
    this.notice = notice;
  }

  /** A public instance method of the public type {@code owner}, which the adapter stands in for. */
  public static Hook around(String owner, String name, String descriptor, Enum<?> operation) {
    return new Hook(owner, name, descriptor, operation, false);
  }

  /** Any instance method of the class {@code owner}, announced to the adapter as it begins. */
  public static Hook notice(String owner, String name, String descriptor, Enum<?> operation) {
    return new Hook(owner, name, descriptor, operation, true).withPrologueIn(owner);
  }

  /**
   * A static method of the class {@code owner} that returns an object. As it returns, that is
   * announced to the adapter as the receiver.
   */
  public static Hook result(String owner, String name, String descriptor, Enum<?> operation) {
    Hook hook = notice(owner, name, descriptor, operation);
    hook.seesResult = true;
    return hook;
  }

  /** For a prologue or a result: a thread with no dialer is not diverted, and links nothing. */
  public Hook onlyWhileDialing() {
    needsDialer = true;
    return this;
  }

  /** For a prologue: it diverts nothing while the policy file has no deadline. */
  public Hook onlyWithDeadlines() {
    needsDeadlines = true;
    return this;
  }

  /** For a prologue: it is there only while a policy or the report needs to see every socket. */
  public Hook onlyWhileWatchingSockets() {
    watchesSockets = true;
    return this;
  }

  /**
   * For a prologue: it is there only during a drill. It also diverts a real method that another
   * hook's adapter has let run.
   */
  public Hook onlyInADrill() {
    stallsSockets = true;
    return this;
  }

  /** Says that the method or its class is not public, so only reflection can call it. */
  public Hook asProtected() {
    isProtected = true;
    return this;
  }

  /** Rewrites the call sites that name one of these types: the owner or its subtypes. */
  public Hook atSitesOf(String... types) {
    siteOwners = Arrays.asList(types);
    return this;
  }

  /** Leaves alone the call sites in all classes but these. */
  public Hook onlyWithin(String... classes) {
    siteClasses = Arrays.asList(classes);
    return this;
  }

  /** Adds a prologue to the method in these classes, which may be the JDK's. */
  public Hook withPrologueIn(String... classes) {
    prologueClasses = Arrays.asList(classes);
    return this;
  }

  /** Adds a prologue wherever a public method of this signature declares this exception's kind. */
  public Hook withPrologueWhereItThrows(String exception) {
    prologueException = exception;
    return this;
  }

  public boolean seesResult() {
    return seesResult;
  }

  public boolean watchesSockets() {
    return watchesSockets;
  }

  public boolean stallsSockets() {
    return stallsSockets;
  }

  boolean needsDialer() {
    return needsDialer;
  }

  boolean needsDeadlines() {
    return needsDeadlines;
  }

  public boolean isProtected() {
    return isProtected;
  }

  public List<String> siteOwners() {
    return siteOwners;
  }

  /** None means any. */
  public List<String> siteClasses() {
    return siteClasses;
  }

  public boolean allowsSitesIn(String className) {
    return siteClasses.isEmpty() || siteClasses.contains(className);
  }

  public List<String> prologueClasses() {
    return prologueClasses;
  }

  public @Nullable String prologueException() {
    return prologueException;
  }
}
