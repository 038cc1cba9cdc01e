<?xml version="1.0" encoding="UTF-8"?>{% load i18n %}
<OpenSearchDescription xmlns="http://a9.com/-/spec/opensearch/1.1/">
  <ShortName>Faultbook</ShortName>
  <Description>{% translate "Search cases" %}</Description>
  <InputEncoding>UTF-8</InputEncoding>
  <Image type="image/svg+xml">{{ icon }}</Image>
  <Url type="text/html" method="get" template="{{ search }}?q={searchTerms}"/>
</OpenSearchDescription>
