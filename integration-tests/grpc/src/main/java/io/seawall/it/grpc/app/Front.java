package io.seawall.it.grpc.app;

import static io.grpc.MethodDescriptor.MethodType.UNARY;

import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import io.grpc.stub.ClientCalls;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.catalina.Context;
import org.apache.catalina.LifecycleException;
import org.apache.catalina.startup.Tomcat;

/** A servlet that works for a while, then makes one gRPC call. It prints its port. */
public final class Front extends HttpServlet {
  private static final long serialVersionUID = 1L;

  public static void main(String[] arguments) throws LifecycleException, IOException {
    Tomcat tomcat = new Tomcat();
    tomcat.setBaseDir("target/tomcat");
    tomcat.setPort(0);
    tomcat.getConnector().setProperty("address", "127.0.0.1");
    Context context = tomcat.addContext("", null);
    Tomcat.addServlet(context, "front", new Front());
    context.addServletMappingDecoded("/*", "front");
    tomcat.start();
    System.out.println(tomcat.getConnector().getLocalPort());
    System.exit(System.in.read());
  }

  @Override
  protected void doGet(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    String answer;
    try {
      Thread.sleep(Long.parseLong(request.getParameter("work")));
      answer = call(request);
    } catch (InterruptedException | ExecutionException | RuntimeException failure) {
      answer = Status.fromThrowable(failure).toString();
    }
    response.getWriter().print(answer);
  }

  private static String call(HttpServletRequest request)
      throws InterruptedException, ExecutionException {
    Channel channel = Channels.to(request.getParameter("port"), "plain");
    MethodDescriptor<String, String> method = Methods.of("chain.Orders/Find", UNARY);
    String message = request.getParameter("say");
    if (request.getParameter("style").equals("blocking")) {
      return ClientCalls.blockingUnaryCall(channel, method, CallOptions.DEFAULT, message);
    }
    // A context of the application's own, which the end of the request does not cancel.
    io.grpc.Context context =
        request.getParameter("style").equals("forget-cancellable")
            ? io.grpc.Context.current().withCancellation()
            : io.grpc.Context.current();
    io.grpc.Context before = context.attach();
    ClientCall<String, String> call = channel.newCall(method, CallOptions.DEFAULT);
    context.detach(before);
    Future<String> answer = ClientCalls.futureUnaryCall(call, message);
    return request.getParameter("style").equals("future") ? answer.get() : "left running";
  }
}
