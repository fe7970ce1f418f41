package io.seawall.instrument.hook;

import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import net.bytebuddy.jar.asm.Type;

/**
 * One method, as a text that its rewritten code holds. So no table has to remember a class, and
 * nothing asks by reflection, which fails if any other method mentions a missing type.
 */
public final class MethodKey {
  /** Like the exceptions, an internal name. */
  public final String owner;

  public final String name;
  public final String descriptor;
  public final int access;
  public final List<String> exceptions;

  public MethodKey(
      String owner, String name, String descriptor, int access, List<String> exceptions) {
    this.owner = owner;
    this.name = name;
    this.descriptor = descriptor;
    this.access = access;
    this.exceptions = exceptions;
  }

  public static MethodKey parse(String text) {
    List<String> parts = Arrays.asList(text.split("\\.", -1));
    return new MethodKey(
        parts.get(0),
        parts.get(1),
        parts.get(2),
        Integer.parseInt(parts.get(3)),
        parts.subList(4, parts.size()));
  }

  public boolean isStatic() {
    return Modifier.isStatic(access);
  }

  public boolean mayOverride() {
    return !isStatic() && !Modifier.isPrivate(access);
  }

  /** Whether naming a subclass covers it. */
  public boolean isInherited() {
    return !isStatic() && (Modifier.isPublic(access) || Modifier.isProtected(access));
  }

  /** Whether a class is one of JSch's channels or their streams, relocated or not. */
  public static boolean isAnSshChannel(String internalName) {
    return internalName.contains("/jsch/Channel");
  }

  /** These are hooked beside any named method, whose timeout must know which channel to close. */
  public boolean isOfAnSshChannel() {
    return isAnSshChannel(owner)
        && Modifier.isPublic(access)
        && !isStatic()
        && !exceptions.isEmpty()
        && !name.equals("getSession");
  }

  /** Their types are not compared, since an implementation of a generic method narrows them. */
  public int parameters() {
    return Type.getArgumentCount(descriptor);
  }

  /** No name in a class file may hold a dot. */
  @Override
  public String toString() {
    List<String> parts = new ArrayList<>(Arrays.asList(owner, name, descriptor, "" + access));
    parts.addAll(exceptions);
    return String.join(".", parts);
  }
}
