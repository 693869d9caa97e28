from django.db import models
from django.urls import reverse


class Post(models.Model):
    slug = models.SlugField(unique=True, allow_unicode=True)
    title = models.CharField(max_length=200)
    summary = models.TextField(default="")
    updated = models.DateTimeField(null=True)
    is_draft = models.BooleanField(default=False)

    def __str__(self):
        return self.title

    def get_absolute_url(self):
        return reverse("post", args=[self.slug])
