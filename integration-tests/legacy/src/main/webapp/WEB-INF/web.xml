<?xml version="1.0" encoding="UTF-8"?>
<web-app xmlns="http://xmlns.jcp.org/xml/ns/javaee" version="3.1" metadata-complete="true">
  <absolute-ordering/>
  <servlet>
    <servlet-name>front</servlet-name>
    <servlet-class>com.example.legacy.FrontServlet</servlet-class>
    <load-on-startup>1</load-on-startup>
  </servlet>
  <servlet-mapping>
    <servlet-name>front</servlet-name>
    <url-pattern>/*</url-pattern>
  </servlet-mapping>
</web-app>
