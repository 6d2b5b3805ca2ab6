from django.urls import path

from todai_site.exams import views

app_name = "exams"
urlpatterns = [
    path("exams/", views.browse, name="browse"),
    path("exams/<int:pk>/", views.exam, name="exam"),
]
