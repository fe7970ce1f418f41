package io.seawall.instrument.hook;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All that Seawall knows of a client library: its hooks and their adapter, how to recognise it, and
 * its versions. It holds only names, since the library may be absent or not yet loaded, and since
 * the commands read it too. A library with several adapters has one of these for each, and the main
 * one describes it.
 */
public final class Client {
  /** Methods by which application code makes a remote call, for {@code scan} to find. */
  public static final class Api {
    public final String name;

    /** A regular expression. */
    public final String methods;

    public final List<String> owners = new ArrayList<>();

    /** The types are named as the JVM names them, less the prefix that they share. */
    public Api(String name, String methods, String prefix, String... types) {
      this.name = name;
      this.methods = methods;
      for (String type : types) {
        owners.add(prefix + type);
      }
    }
  }

  final String adapter;
  final String anchor;
  final List<Hook> hooks;
  @Nullable String compiledAgainst;
  String renamedTo = "";
  List<String> borrowed = Collections.emptyList();

  private String name = "";
  private boolean hasBlockingSockets;
  private List<String> testedVersions = Collections.emptyList();
  private @Nullable String oldestVersion;
  private List<Api> apis = Collections.emptyList();
  private List<String> packages = Collections.emptyList();
  private final Map<String, String> telltales = new HashMap<>();

  /**
   * @param adapter the {@link Adapter}, a public class with a public constructor that takes {@code
   *     Routes}
   * @param anchor a class of the library; each loaded copy of it gets an adapter of its own
   */
  public Client(String adapter, String anchor, List<Hook> hooks) {
    this.adapter = adapter;
    this.anchor = anchor;
    this.hooks = hooks;
  }

  /**
   * For a library that differs from the one the adapter was compiled against only in its package.
   */
  public Client renaming(String from, String to) {
    compiledAgainst = from;
    renamedTo = to;
    return this;
  }

  /** Classes from another adapter's package that this one links against its library too. */
  public Client borrowing(String... classes) {
    borrowed = Arrays.asList(classes);
    return this;
  }

  /** A test holds docs/compatibility.md to these. A client in the JDK has no versions. */
  public Client named(String name, String... testedVersions) {
    this.name = name;
    this.testedVersions = Arrays.asList(testedVersions);
    return this;
  }

  /** For a library whose earlier versions the adapter leaves alone. */
  public Client since(String oldestVersion) {
    this.oldestVersion = oldestVersion;
    return this;
  }

  public Client calledThrough(Api... apis) {
    this.apis = Arrays.asList(apis);
    return this;
  }

  /** Classes in these packages, such as {@code okhttp3}, are never named as a call's caller. */
  public Client inPackages(String... packages) {
    this.packages = Arrays.asList(packages);
    return this;
  }

  /**
   * Adds a class that loads only if the client is used, which is then no longer reported as
   * uncovered. A class with the same ending under another root, as in a shaded jar, is reported as
   * a relocated copy.
   *
   * @param root such as {@code okhttp3}
   * @param ending such as {@code /internal/http/CallServerInterceptor}
   */
  public Client knownBy(String root, String ending) {
    telltales.put(root + ending, ending);
    return this;
  }

  /** Says that {@code protocol: tcp} can protect a relocated copy. */
  public Client onBlockingSockets() {
    hasBlockingSockets = true;
    return this;
  }

  public boolean hasBlockingSockets() {
    return hasBlockingSockets;
  }

  public String name() {
    return name;
  }

  public List<String> testedVersions() {
    return testedVersions;
  }

  public @Nullable String oldestVersion() {
    return oldestVersion;
  }

  public List<Api> apis() {
    return apis;
  }

  public List<String> packages() {
    return packages;
  }

  /** The classes from {@link #knownBy}: each one's whole name, and its ending. */
  public Map<String, String> telltales() {
    return telltales;
  }
}
