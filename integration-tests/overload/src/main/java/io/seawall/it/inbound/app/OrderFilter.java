package io.seawall.it.inbound.app;

import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.FilterConfig;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import java.io.IOException;

/** The application's first code. It is mapped to every kind of dispatch. */
public final class OrderFilter implements Filter {
  @Override
  public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    HttpServletRequest http = (HttpServletRequest) request;
    Order order = new Order(http::getHeader);
    order.note("filter");
    if (order.action.equals("hand-over")) {
      Elsewhere.await(() -> chain.doFilter(new HttpServletRequestWrapper(http), response));
    } else {
      chain.doFilter(request, response);
    }
  }

  // Servlet 3.1 has no defaults for these two.
  @Override
  public void init(FilterConfig config) {}

  @Override
  public void destroy() {}
}
