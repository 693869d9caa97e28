from django.conf import settings
from django.contrib.sitemaps import Sitemap, views
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import path, reverse
from django.utils.html import format_html

from django_blog.models import Post
from twinmap.django import Twinmap


class PostSitemap(Sitemap):
    changefreq = "weekly"
    priority = 0.5

    def items(self):
        return Post.objects.filter(is_draft=False).order_by("pk")

    def lastmod(self, post):
        return post.updated


class ViewSitemap(Sitemap):
    def items(self):
        return ["home"]

    def location(self, name):
        return reverse(name)


def page(request, slug=""):
    title = get_object_or_404(Post, slug=slug, is_draft=False).title if slug else "Blog"
    text = '<title>{0}</title><link rel="canonical" href="{1}{2}"><h1>{0}</h1><a href="{3}">Site map</a>'
    return HttpResponse(format_html(text, title, settings.BASE_URL, request.get_full_path(), reverse("twinmap")))


sitemaps = {"posts": PostSitemap, "views": ViewSitemap}
urlpatterns = [
    path("", page, name="home"),
    path("blog/<str:slug>/", page, name="post"),
    path("django/sitemap.xml", views.index, {"sitemaps": sitemaps, "sitemap_url_name": "section"}),
    path("django/sitemap-<section>.xml", views.sitemap, {"sitemaps": sitemaps}, name="section"),
]
maps = Twinmap(base_url=settings.BASE_URL, sitemaps=sitemaps)
urlpatterns += maps.urls
